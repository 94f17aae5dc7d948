import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.client.program.PackagedProgram;
import org.apache.flink.client.program.PackagedProgramUtils;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.util.ExceptionUtils;
import sluice.core.Json;
import sluice.run.LocalCluster;

/**
 * Takes a savepoint of all cases of an old jar, and restores each case of a new jar from it. A case puts its first count
 * in the system property "first NAME".
 */
public final class RestoreJars {

    public static void main(String[] args) throws Exception {
        JsonNode request = Json.next();
        List<String> cases = new ArrayList<>();
        request.get("cases").forEach(name -> cases.add(name.asText()));
        Configuration config = LocalCluster.localised(Json.configuration(request.get("config")), new Configuration());
        MiniCluster cluster = LocalCluster.start(config, 1, 4);

        JobGraph old = graphOf(request.get("old").asText(), config);
        CompletableFuture<JobResult> ended = start(cluster, old);
        for (String name : cases) {
            if (firstCount(name, ended) == null) throw new IllegalStateException(failureOf(ended));
        }
        String folder = new File("savepoints").getAbsoluteFile().toURI().toString();
        String savepoint = cluster.triggerSavepoint(old.getJobID(), folder, true, SavepointFormatType.CANONICAL).get();
        ended.get();

        for (String name : cases) {
            System.getProperties().remove("first " + name);
            JobGraph next = graphOf(request.get("next").asText(), config, name);
            next.setSavepointRestoreSettings(SavepointRestoreSettings.forPath(savepoint, true));
            ended = start(cluster, next);
            Long count = firstCount(name, ended);
            Json.send(
                Json.object("name", name)
                    .with("count", count)
                    .with("failure", count == null ? failureOf(ended) : null)
            );
            if (count != null) cluster.cancelJob(next.getJobID());
            ended.get();
        }
        Runtime.getRuntime().halt(0);
    }

    private static JobGraph graphOf(String jar, Configuration config, String... args) throws Exception {
        PackagedProgram program = PackagedProgram.newBuilder().setJarFile(new File(jar)).setArguments(args).build();
        return PackagedProgramUtils.createJobGraph(program, config, 1, false);
    }

    private static CompletableFuture<JobResult> start(MiniCluster cluster, JobGraph graph) throws Exception {
        cluster.submitJob(graph).get();
        return cluster.requestJobResult(graph.getJobID());
    }

    /** Null if the job ends first. */
    private static Long firstCount(String name, CompletableFuture<JobResult> ended) throws InterruptedException {
        while (!System.getProperties().containsKey("first " + name) && !ended.isDone()) Thread.sleep(10);
        return (Long) System.getProperties().get("first " + name);
    }

    private static String failureOf(CompletableFuture<JobResult> ended) throws Exception {
        return ExceptionUtils.stringifyException(ended.get().getSerializedThrowable().orElseThrow());
    }
}
