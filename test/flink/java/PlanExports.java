import java.util.concurrent.Callable;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import sluice.core.Json;
import sluice.datastream.GraphReport;
import sluice.verify.Planner;

/** Answers each exported main class with what Flink makes of its job, and with what importing its jar would see. */
public final class PlanExports {

    public static void main(String[] args) throws Exception {
        for (var request = Json.next(); request != null; request = Json.next()) {
            Class<?> job = Class.forName(request.get("mainClass").asText());
            Configuration config = (Configuration) job.getMethod("configuration").invoke(null);
            Callable<StreamExecutionEnvironment> program = () -> {
                var env = new StreamExecutionEnvironment(config);
                job.getMethod("build", StreamExecutionEnvironment.class).invoke(null, env);
                return env;
            };
            var answer = Planner.answer(program, config);
            var graph = answer.containsKey("rejected") ? null : GraphReport.of(program.call().getStreamGraph(), config);
            Json.send(Json.object("answer", answer).with("graph", graph));
        }
        System.exit(0);
    }
}
