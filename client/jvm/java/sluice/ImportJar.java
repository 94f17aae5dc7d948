package sluice;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.api.dag.Pipeline;
import org.apache.flink.client.program.PackagedProgram;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.PipelineExecutor;
import org.apache.flink.core.execution.PipelineExecutorFactory;
import org.apache.flink.runtime.operators.coordination.CoordinationRequestGateway;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;

/**
 * Calls a jar's main method and reports the jobs that it submits. The only executor that Flink can find is the one here,
 * so even a program that makes and configures its own environment starts nothing.
 *
 * <p>The program goes on after a job only if its code may submit another. It is stopped where it waits for a job, since
 * what follows may take the job's work for done, unless a later job was asked for by its number.
 */
public final class ImportJar {
    private static final String EXECUTORS = "META-INF/services/" + PipelineExecutorFactory.class.getName();
    private static final int MOST_JOBS = 100;

    private static JarClasses jar;
    /** From 1. With 0, all jobs are wanted. */
    private static int wanted;
    private static int submitted;

    public static void main(String[] args) throws Exception {
        JsonNode request = Json.next();
        wanted = request.path("job").asInt();
        try {
            call(request);
            end(Json.object("end", "complete"));
        } catch (Throwable e) {
            end(Json.object("failure", Failures.describe(e)));
        }
    }

    private static synchronized void end(Map<String, Object> answer) throws IOException {
        Json.send(answer);
        Runtime.getRuntime().halt(0);
    }

    private static void call(JsonNode request) throws Exception {
        Configuration cluster = Json.configuration(request.get("config"));
        cluster.setString("execution.target", "sluice");
        // As under `flink run`, `execute()` waits for its job.
        cluster.setString("execution.attached", "true");
        List<String> arguments = new ArrayList<>();
        request.get("args").forEach(argument -> arguments.add(argument.asText()));
        PackagedProgram program = PackagedProgram.newBuilder()
                .setJarFile(new File(request.get("jar").asText()))
                .setEntryPointClassName(request.path("className").textValue())
                .setArguments(arguments.toArray(String[]::new))
                .setConfiguration(cluster)
                .build();
        ClassLoader loader = withOneExecutor(program.getUserCodeClassLoader());
        jar = new JarClasses(program.getUserCodeClassLoader());
        Thread.currentThread().setContextClassLoader(loader);
        Context.install(cluster, loader);
        program.invokeInteractiveModeForExecution();
    }

    private static ClassLoader withOneExecutor(ClassLoader parent) throws IOException {
        Path listing = Files.writeString(Files.createTempFile("executors", ".txt"), Capture.class.getName());
        return new ClassLoader(parent) {
            @Override
            public Enumeration<URL> getResources(String name) throws IOException {
                return name.equals(EXECUTORS) ? Collections.enumeration(List.of(listing.toUri().toURL())) : super.getResources(name);
            }
        };
    }

    /** Without it, {@code getExecutionEnvironment()} would take this machine's cores for the default parallelism. */
    private static final class Context extends StreamExecutionEnvironment {
        static void install(Configuration cluster, ClassLoader loader) {
            initializeContextEnvironment(own -> {
                Configuration merged = new Configuration(cluster);
                merged.addAll(own);
                return new StreamExecutionEnvironment(merged, loader);
            });
        }
    }

    public static final class Capture implements PipelineExecutorFactory {
        @Override
        public String getName() {
            return "sluice";
        }

        @Override
        public boolean isCompatibleWith(Configuration config) {
            return true;
        }

        @Override
        public PipelineExecutor getExecutor(Configuration ignored) {
            return (pipeline, config, loader) -> CompletableFuture.completedFuture(take(pipeline, config));
        }
    }

    private static synchronized JobClient take(Pipeline pipeline, Configuration config) throws IOException {
        try {
            if (pipeline instanceof StreamGraph graph) Json.send(Json.object("graph", GraphReport.of(graph, config, jar)));
            else end(Json.object("failure", "It is a DataSet program, and Sluice reads only DataStream and Table jobs."));
            if (++submitted == wanted) end(Json.object("end", "chosen"));
            if (!new LaterJobs(jar).arePossible()) end(Json.object("end", "complete"));
            if (submitted == MOST_JOBS) end(Json.object("end", "limit"));
        } catch (RuntimeException | LinkageError e) {
            end(Json.object("failure", Failures.describe(e)));
        }
        return finishedJob(new JobID());
    }

    /** A proxy, because the interfaces' methods differ between versions. */
    private static JobClient finishedJob(JobID id) {
        Class<?>[] interfaces = {JobClient.class, CoordinationRequestGateway.class};
        return (JobClient) Proxy.newProxyInstance(ImportJar.class.getClassLoader(), interfaces, (client, method, arguments) -> {
            if (method.getDeclaringClass() == Object.class) return method.invoke(id, arguments);
            if (method.getName().equals("getJobID")) return id;
            if (wanted == 0) end(Json.object("end", "waits"));
            return switch (method.getName()) {
                case "getJobExecutionResult" -> CompletableFuture.completedFuture(new JobExecutionResult(id, 0, Map.of()));
                case "getJobStatus" -> CompletableFuture.completedFuture(JobStatus.FINISHED);
                default -> CompletableFuture.failedFuture(new UnsupportedOperationException("The job was not started."));
            };
        });
    }
}
