package sluice.datastream;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.client.program.PackagedProgram;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import sluice.core.Failures;
import sluice.core.Json;
import sluice.state.JarClasses;

/**
 * Calls a jar's main method and reports the jobs that it submits. Flink can find only {@link CapturingExecutor}, so even
 * a program that makes and configures its own environment starts nothing.
 */
public final class ImportJar {

    private ImportJar() {}

    public static void main(String[] args) throws IOException {
        JsonNode request = Json.next();
        try {
            call(request);
        } catch (Throwable e) {
            Submissions.halt(Json.object("failure", Failures.describe(e)));
        }
    }

    private static void call(JsonNode request) throws Exception {
        Configuration cluster = Json.configuration(request.get("config"));
        cluster.setString("execution.target", CapturingExecutor.NAME);
        // As under `flink run`, `execute()` waits for its job.
        cluster.setString("execution.attached", "true");
        PackagedProgram program = load(request, cluster);
        Submissions submissions = new Submissions(
            new JarClasses(program.getUserCodeClassLoader()),
            request.path("job").asInt()
        );
        ClassLoader loader = CapturingExecutor.install(program.getUserCodeClassLoader(), submissions);
        Thread.currentThread().setContextClassLoader(loader);
        Context.install(cluster, loader);
        try {
            program.invokeInteractiveModeForExecution();
            submissions.end("complete");
        } catch (Throwable e) {
            submissions.fail(Failures.describe(e));
        }
    }

    private static PackagedProgram load(JsonNode request, Configuration cluster) throws Exception {
        List<String> arguments = new ArrayList<>();
        request.get("args").forEach(argument -> arguments.add(argument.asText()));
        return PackagedProgram.newBuilder()
            .setJarFile(new File(request.get("jar").asText()))
            .setEntryPointClassName(request.path("className").textValue())
            .setArguments(arguments.toArray(String[]::new))
            .setConfiguration(cluster)
            .build();
    }

    /** Without it, {@code getExecutionEnvironment()} would take this machine's cores for the default parallelism. */
    @SuppressWarnings("try")
    private static final class Context extends StreamExecutionEnvironment {

        static void install(Configuration cluster, ClassLoader loader) {
            initializeContextEnvironment(own -> {
                Configuration merged = new Configuration(cluster);
                merged.addAll(own);
                return new StreamExecutionEnvironment(merged, loader);
            });
        }
    }
}
