package sluice.run;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.client.JobCancellationException;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import sluice.compat.Signals;
import sluice.core.Failures;
import sluice.core.Json;

/** Runs an exported job on a local cluster. The end of standard input cancels it, so it never outlives its parent. */
public final class RunJob {

    private static final CompletableFuture<Void> STOP = new CompletableFuture<>();
    private static final int SECONDS_TO_STOP = 15;

    private RunJob() {}

    public static void main(String[] args) throws Exception {
        JsonNode request = Json.next();
        listenForStop();
        Map<String, Object> outcome;
        try {
            outcome = run(request);
        } catch (JobCancellationException e) {
            outcome = Json.object("event", "cancelled");
        } catch (Throwable e) {
            outcome = Json.object("event", "failed").with("failure", Failures.describe(e));
        }
        System.out.flush();
        Json.send(outcome);
        Runtime.getRuntime().halt(0);
    }

    private static void listenForStop() throws ReflectiveOperationException {
        // In a shutdown hook, cancelling would race with Flink's own hooks, which take the cluster apart.
        for (String name : new String[] { "INT", "TERM" }) Signals.handle(name, () -> STOP.complete(null));
        new Thread(() -> {
            try {
                Json.next();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            } finally {
                STOP.complete(null);
            }
        }).start();
        STOP.thenRunAsync(
            () -> Runtime.getRuntime().halt(1),
            CompletableFuture.delayedExecutor(SECONDS_TO_STOP, TimeUnit.SECONDS)
        );
    }

    private static Map<String, Object> run(JsonNode request) throws Exception {
        Class<?> job = Class.forName(request.get("mainClass").asText());
        Configuration config = LocalCluster.localised(
            Json.configuration(request.get("settings")),
            Json.configuration(request.get("local"))
        );
        MiniCluster cluster = LocalCluster.start(config, 1, request.get("slots").asInt());
        URI address = cluster.getRestAddress().get();

        Configuration client = new Configuration(config);
        client.setString("execution.target", "remote");
        client.setString("rest.port", String.valueOf(address.getPort()));
        StreamExecutionEnvironment env = new StreamExecutionEnvironment(client);
        job.getMethod("build", StreamExecutionEnvironment.class).invoke(null, env);
        if (STOP.isDone()) return Json.object("event", "cancelled");
        JobID id = env.executeAsync(request.get("jobName").asText()).getJobID();
        Json.send(Json.object("event", "started").with("url", address.toString()).with("jobId", id.toString()));
        STOP.thenRun(() -> cluster.cancelJob(id));
        long milliseconds = cluster
            .requestJobResult(id)
            .get()
            .toJobExecutionResult(job.getClassLoader())
            .getNetRuntime();
        return Json.object("event", "finished").with("milliseconds", milliseconds);
    }
}
