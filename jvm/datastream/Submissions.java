package sluice.datastream;

import java.io.IOException;
import java.util.Map;
import org.apache.flink.api.dag.Pipeline;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.graph.StreamGraph;
import sluice.compat.FinishedJob;
import sluice.core.Failures;
import sluice.core.Json;
import sluice.state.JarClasses;

/**
 * Reports each job that a program submits, and ends the JVM once there is nothing more to learn.
 *
 * <p>The program goes on after a job only if its code may submit another. It is stopped where it waits for a job, since
 * what follows may take the job's work for done, unless a later job was asked for by its number.
 */
final class Submissions {

    private static final int MOST_JOBS = 100;

    private final JarClasses jar;
    /** The number of the job that was asked for, from 1. With 0, all jobs are wanted. */
    private final int wanted;
    private int submitted;

    Submissions(JarClasses jar, int wanted) {
        this.jar = jar;
        this.wanted = wanted;
    }

    synchronized JobClient take(Pipeline pipeline, Configuration config) throws IOException {
        try {
            if (pipeline instanceof StreamGraph) {
                Json.send(Json.object("graph", GraphReport.of((StreamGraph) pipeline, config, jar)));
            } else {
                fail("It is a DataSet program, and Sluice reads only DataStream and Table jobs.");
            }
            if (++submitted == wanted) end("chosen");
            if (!new LaterJobs(jar).arePossible()) end("complete");
            if (submitted == MOST_JOBS) end("limit");
        } catch (RuntimeException | LinkageError e) {
            fail(Failures.describe(e));
        }
        return FinishedJob.client(() -> {
            if (wanted == 0) end("waits");
        });
    }

    /** Waits for a job that another thread is still reporting. */
    synchronized void end(String reason) {
        halt(Json.object("end", reason));
    }

    synchronized void fail(String failure) {
        halt(Json.object("failure", failure));
    }

    /** Sends the last answer. None of the program's shutdown hooks or finally blocks run. */
    static void halt(Map<String, Object> answer) {
        try {
            Json.send(answer);
        } catch (IOException e) {
            System.err.println("Cannot answer: " + e);
            Runtime.getRuntime().halt(1);
        }
        Runtime.getRuntime().halt(0);
    }
}
