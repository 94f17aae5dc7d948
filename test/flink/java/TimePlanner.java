import java.util.ArrayList;
import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import sluice.core.Json;
import sluice.verify.Replay;
import sluice.verify.Scheduling;

/** Plans each job over and over for its {@code seconds}, and answers with the milliseconds of each run. */
public final class TimePlanner {

    public static void main(String[] args) throws Exception {
        for (JsonNode job; (job = Json.next()) != null; ) {
            // Loading Flink's classes must not use up the time for warming them.
            time(job);
            List<Double> runs = new ArrayList<>();
            long end = System.nanoTime() + (long) (job.get("seconds").asDouble() * 1e9);
            while (runs.size() < 10 || System.nanoTime() < end) runs.add(time(job));
            Json.send(runs);
        }
        System.exit(0);
    }

    /** From API calls already made to regions and shared slots. */
    private static double time(JsonNode job) throws Exception {
        Configuration config = Json.configuration(job.get("config"));
        StreamExecutionEnvironment env = Replay.of(job);
        long start = System.nanoTime();
        Scheduling.of(env.getStreamGraph().getJobGraph(), config);
        return (System.nanoTime() - start) / 1e6;
    }
}
