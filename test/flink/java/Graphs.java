import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.jsonplan.JsonPlanGenerator;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.MultipleConnectedStreams;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.operators.AbstractStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.ChainingStrategy;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.api.transformations.MultipleInputTransformation;
import org.apache.flink.streaming.api.windowing.assigners.GlobalWindows;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import sluice.core.Json;
import sluice.datastream.GraphReport;

/** Answers with the report and the REST plan of each of a few jobs. */
public final class Graphs {

    private interface Program {
        void run(StreamExecutionEnvironment env) throws Exception;
    }

    /** Keeps the job that a program submits, and stops the program there. */
    private static final class Capturing extends StreamExecutionEnvironment {

        StreamGraph graph;

        Capturing(Configuration config) {
            super(config);
        }

        @Override
        public JobClient executeAsync(StreamGraph submitted) {
            graph = submitted;
            throw new IllegalStateException("The job is not started.");
        }
    }

    private static final class NeverRun extends AbstractStreamOperatorFactory<Long> {

        private static final long serialVersionUID = 1;

        @Override
        public <T extends StreamOperator<Long>> T createStreamOperator(StreamOperatorParameters<Long> parameters) {
            throw new UnsupportedOperationException();
        }

        @Override
        @SuppressWarnings("rawtypes")
        public Class<? extends StreamOperator> getStreamOperatorClass(ClassLoader loader) {
            return StreamOperator.class;
        }
    }

    public static void main(String[] args) throws Exception {
        // Flink looks there for the classes of lambdas.
        Thread.currentThread().setContextClassLoader(Graphs.class.getClassLoader());
        Map<String, String> streaming = Map.of();
        Map<String, String> adaptive = Map.of("execution.runtime-mode", "BATCH");
        Map<String, String> batch = Map.of("execution.runtime-mode", "BATCH", "jobmanager.scheduler", "Default");
        answer("groups", streaming, Graphs::groups);
        answer("groups-batch", batch, Graphs::groups);
        answer("groups-adaptive", adaptive, Graphs::groups);
        answer("chained-sources", streaming, Graphs::chainedSources);
        answer("some-chained-sources", streaming, Graphs::someChainedSources);
        answer("some-chained-sources-batch", batch, Graphs::someChainedSources);
        answer("some-chained-sources-adaptive", adaptive, Graphs::someChainedSources);
        answer("table-join", batch, Graphs::tableJoin);
        answer("table-join-adaptive", adaptive, Graphs::tableJoin);
        answer("table-groups-adaptive", adaptive, Graphs::tableGroups);
        answer("table-count-adaptive", adaptive, Graphs::tableCount);
        answer("table-self-join-adaptive", adaptive, Graphs::tableSelfJoin);
        answer("one-input", streaming, Graphs::oneInput);
        answer("end-of-stream", streaming, Graphs::endOfStream);
        answer("rejected", streaming, Graphs::rejected);
        System.exit(0);
    }

    private static void answer(String name, Map<String, String> settings, Program program) throws Exception {
        Configuration config = Configuration.fromMap(settings);
        config.setString("parallelism.default", "2");
        config.setString("pipeline.name", name);
        Capturing env = new Capturing(config);
        try {
            program.run(env);
        } catch (RuntimeException e) {
            if (env.graph == null) throw e;
        }
        Map<String, Object> graph = GraphReport.of(env.graph, config);
        Object plan = graph.containsKey("rejected") ? null : restPlan(env.graph.getJobGraph());
        Json.send(Json.object("name", name).with("graph", graph).with("plan", plan));
    }

    /** What `/jobs/:id/plan` has under `plan`. Flink 1.20 makes it as text, and 2.2 as an object. */
    private static Object restPlan(JobGraph job) throws Exception {
        Object plan = JsonPlanGenerator.generatePlan(job);
        return plan instanceof String ? new ObjectMapper().readTree((String) plan) : plan;
    }

    private static SingleOutputStreamOperator<Long> numbers(StreamExecutionEnvironment env, String name) {
        return env.fromSource(new NumberSequenceSource(1, 9), WatermarkStrategy.noWatermarks(), name);
    }

    private static DataStream<Long> merge(StreamExecutionEnvironment env, DataStream<?>... inputs) {
        var merge = new MultipleInputTransformation<>("merge", new NeverRun(), Types.LONG, 2);
        for (DataStream<?> input : inputs) merge.addInput(input.getTransformation());
        merge.setChainingStrategy(ChainingStrategy.HEAD_WITH_SOURCES);
        env.addOperator(merge);
        return new MultipleConnectedStreams(env).transform(merge);
    }

    /** A chain that branches, slot sharing and co-location groups, and edges of both patterns. */
    private static void groups(StreamExecutionEnvironment env) throws Exception {
        var parsed = numbers(env, "numbers")
            .map(n -> n)
            .name("parse")
            .uid("parse");
        parsed
            .filter(n -> true)
            .name("audit")
            .sinkTo(new DiscardingSink<>())
            .name("log");
        var sum = parsed
            .map(n -> n)
            .name("clean")
            .keyBy(n -> n % 2)
            .reduce(Long::sum)
            .name("sum");
        sum.setMaxParallelism(16).slotSharingGroup("cpu").getTransformation().setCoLocationGroupKey("pair");
        var wide = sum
            .rescale()
            .map(n -> n)
            .name("wide")
            .setParallelism(4);
        wide.getTransformation().setCoLocationGroupKey("pair");
        wide.sinkTo(new DiscardingSink<>()).name("out").setParallelism(1);
        env.execute();
    }

    private static void chainedSources(StreamExecutionEnvironment env) throws Exception {
        merge(env, numbers(env, "left"), numbers(env, "right"))
            .map(n -> n)
            .name("after")
            .sinkTo(new DiscardingSink<>())
            .name("out");
        env.execute();
    }

    /** Beside one source that can be chained, one for each reason why a source cannot. */
    private static void someChainedSources(StreamExecutionEnvironment env) throws Exception {
        var shared = numbers(env, "shared");
        shared.sinkTo(new DiscardingSink<>()).name("copy");
        merge(
            env,
            numbers(env, "shuffled").rebalance(),
            numbers(env, "chained"),
            numbers(env, "mapped")
                .map(n -> n)
                .name("before"),
            numbers(env, "unchainable").disableChaining(),
            numbers(env, "elsewhere").slotSharingGroup("other"),
            shared
        )
            .rebalance()
            .sinkTo(new DiscardingSink<>())
            .name("out");
        env.execute();
    }

    /** A source with one reader runs inside that reader's task. With two, the reader is chained behind it as usual. */
    private static void oneInput(StreamExecutionEnvironment env) throws Exception {
        var shared = numbers(env, "shared");
        shared.sinkTo(new DiscardingSink<>()).name("copy");
        merge(env, merge(env, numbers(env, "alone")), merge(env, shared));
        env.execute();
    }

    /** Flink makes the exchange after such a window blocking, which the model does not know. */
    private static void endOfStream(StreamExecutionEnvironment env) throws Exception {
        numbers(env, "numbers")
            .keyBy(n -> n % 2)
            .window(GlobalWindows.createWithEndOfStreamTrigger())
            .reduce(Long::sum)
            .name("total")
            .rebalance()
            .sinkTo(new DiscardingSink<>())
            .name("out");
        env.execute();
    }

    private static StreamTableEnvironment shop(StreamExecutionEnvironment env) {
        var tables = StreamTableEnvironment.create(env, EnvironmentSettings.inBatchMode());
        // The planner would list the files, which do not exist.
        tables.getConfig().set("table.optimizer.source.report-statistics-enabled", "false");
        String files = " WITH ('connector' = 'filesystem', 'format' = 'csv', 'path' = 'file:///data/";
        tables.executeSql("CREATE TABLE orders (customer INT, product INT)" + files + "orders')");
        tables.executeSql("CREATE TABLE customers (id INT, name STRING)" + files + "customers')");
        tables.executeSql("CREATE TABLE products (id INT, title STRING)" + files + "products')");
        tables.executeSql("CREATE TABLE report (name STRING, title STRING) WITH ('connector' = 'blackhole')");
        return tables;
    }

    private static void tableJoin(StreamExecutionEnvironment env) {
        shop(env).executeSql(
            "INSERT INTO report SELECT /*+ BROADCAST(customers, products) */ name, title FROM orders" +
                " JOIN customers ON customer = customers.id JOIN products ON product = products.id"
        );
    }

    /** Two operators in a row need the same key, and the second one cannot chain. */
    private static void tableGroups(StreamExecutionEnvironment env) {
        var tables = shop(env);
        tables.getConfig().set("table.optimizer.multiple-input-enabled", "false");
        tables.executeSql(
            "INSERT INTO report SELECT name, CAST(total AS STRING) FROM customers" +
                " JOIN (SELECT customer, COUNT(*) AS total FROM orders GROUP BY customer) ON customer = id"
        );
    }

    /** The operators after the count take its parallelism of 1 without setting it. */
    private static void tableCount(StreamExecutionEnvironment env) {
        shop(env).executeSql("INSERT INTO report SELECT CAST(COUNT(*) AS STRING), 'orders' FROM orders");
    }

    /** Both inputs read one source, so the planner makes the forward edge blocking to prevent a deadlock. */
    private static void tableSelfJoin(StreamExecutionEnvironment env) {
        shop(env).executeSql(
            "INSERT INTO report SELECT /*+ BROADCAST(b) */ a.name, b.name FROM customers a JOIN customers b ON a.id = b.id"
        );
    }

    /** Flink finds this fault only when it makes the job graph. */
    private static void rejected(StreamExecutionEnvironment env) throws Exception {
        var first = numbers(env, "numbers");
        var second = first
            .rebalance()
            .map(n -> n)
            .name("apart")
            .slotSharingGroup("other");
        first.getTransformation().setCoLocationGroupKey("pair");
        second.getTransformation().setCoLocationGroupKey("pair");
        env.execute();
    }
}
