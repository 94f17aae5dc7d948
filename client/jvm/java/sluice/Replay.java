package sluice;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.operators.util.OperatorValidationUtils;
import org.apache.flink.api.common.serialization.SimpleStringEncoder;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.core.fs.Path;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.streaming.api.datastream.*;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.operators.ChainingStrategy;
import org.apache.flink.streaming.api.transformations.*;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.util.OutputTag;

/** Makes a file's calls on Flink's API, with stubs for bodies. Every stream is one of strings. */
@SuppressWarnings({"unchecked", "deprecation"})
final class Replay {
    private static final TypeInformation<String> TYPE = Types.STRING;
    private static final TumblingEventTimeWindows WINDOWS = TumblingEventTimeWindows.of(Duration.ofMinutes(1));
    private static final String STEP = "replayed";

    /** A stream as a step receives it. Flink keys the sides of a window join itself, from {@code beforeKey}. */
    private record Input(DataStream<String> stream, KeyedStream<String, String> keyed, DataStream<String> beforeKey, boolean broadcastState) {
        Input(DataStream<String> stream) {
            this(stream, null, null, false);
        }

        /** An exchange mode leaves a plain stream for the next exchange, but operators get it keyed again. */
        DataStream<String> forOperator() {
            return keyed == null ? stream : keyed;
        }
    }

    private final StreamExecutionEnvironment env;

    private Replay(StreamExecutionEnvironment env) {
        this.env = env;
    }

    static void build(StreamExecutionEnvironment env, JsonNode calls) {
        Replay replay = new Replay(env);
        List<List<Input>> outputs = new ArrayList<>();
        for (JsonNode call : calls) {
            List<Input> inputs = new ArrayList<>();
            call.get("inputs").forEach(index -> inputs.addAll(outputs.get(index.asInt())));
            outputs.add(replay.make(call, inputs));
        }
    }

    private List<Input> make(JsonNode call, List<Input> inputs) {
        DataStream<String> first = inputs.isEmpty() ? null : inputs.get(0).stream();
        switch (call.get("kind").asText()) {
            case "connect":
                return inputs;
            case "union":
                return List.of(new Input(first.union(inputs.stream().skip(1).map(Input::stream).toArray(DataStream[]::new))));
            case "sideOutput":
                var tag = new OutputTag<>(call.get("tag").asText(), TYPE);
                return List.of(new Input(((SingleOutputStreamOperator<String>) first).getSideOutput(tag)));
            case "keyBy", "forward", "rebalance", "rescale", "shuffle", "broadcast", "global", "partitionCustom":
                return inputs.stream().map(input -> exchange(call, input.stream())).toList();
            case "sink":
                configure(sink(call, first), call);
                return List.of();
            default:
                return List.of(new Input(configure(first == null ? source(call) : operator(call, inputs), call)));
        }
    }

    private Input exchange(JsonNode call, DataStream<String> in) {
        DataStream<String> out = switch (call.get("kind").asText()) {
            case "keyBy" -> in.keyBy(Stubs.key(STEP), TYPE);
            case "forward" -> in.forward();
            case "rebalance" -> in.rebalance();
            case "rescale" -> in.rescale();
            case "shuffle" -> in.shuffle();
            case "broadcast" -> in.broadcast();
            case "global" -> in.global();
            default -> in.partitionCustom(Stubs.partitioner(STEP), Stubs.key(STEP));
        };
        KeyedStream<String, String> keyed = out instanceof KeyedStream ? (KeyedStream<String, String>) out : null;
        if (call.has("exchange")) {
            var mode = call.get("exchange").asText().equals("blocking") ? StreamExchangeMode.BATCH : StreamExchangeMode.PIPELINED;
            var partitioner = ((PartitionTransformation<String>) out.getTransformation()).getPartitioner();
            out = new DataStream<>(env, new PartitionTransformation<>(in.getTransformation(), partitioner, mode));
            if (keyed != null) keyed = out.keyBy(keyed.getKeySelector(), TYPE);
        }
        return new Input(out, keyed, in, call.path("broadcastState").asBoolean());
    }

    private SingleOutputStreamOperator<String> source(JsonNode call) {
        boolean bounded = call.get("bounded").asBoolean();
        if (call.get("variant").asText().equals("socket")) return env.socketTextStream("localhost", 9999);
        if (!call.get("legacy").asBoolean())
            return env.fromSource(Stubs.source(STEP, TYPE, bounded), WatermarkStrategy.noWatermarks(), STEP);
        DataStreamSource<String> source = env.addSource(Stubs.legacySource(STEP), STEP, TYPE);
        if (bounded) ((LegacySourceTransformation<String>) source.getTransformation()).setBoundedness(Boundedness.BOUNDED);
        return source;
    }

    private static DataStreamSink<String> sink(JsonNode call, DataStream<String> in) {
        if (call.get("legacy").asBoolean()) return in.addSink(Stubs.legacySink(STEP));
        CustomSinkOperatorUidHashes hashes = CustomSinkOperatorUidHashes.builder()
                .setWriterUidHash(call.path("uidHash").textValue())
                .setCommitterUidHash(call.path("committerUidHash").textValue())
                .build();
        if (call.get("variant").asText().equals("file"))
            return in.sinkTo(FileSink.forRowFormat(new Path("out"), new SimpleStringEncoder<String>()).build(), hashes);
        return in.sinkTo(call.get("committer").asBoolean() ? Stubs.<String>committingSink(STEP) : Stubs.<String>sink(STEP), hashes);
    }

    private SingleOutputStreamOperator<String> operator(JsonNode call, List<Input> inputs) {
        String kind = call.get("kind").asText();
        if (inputs.size() == 2) return twoInputs(kind, inputs.get(0), inputs.get(1));
        if (inputs.size() > 2) {
            var operator = new MultipleInputTransformation<>(STEP, Stubs.multipleInputOperator(STEP), TYPE, env.getParallelism(), false);
            inputs.forEach(input -> operator.addInput(input.stream().getTransformation()));
            env.addOperator(operator);
            return new MultipleConnectedStreams(env).transform(operator);
        }
        DataStream<String> in = inputs.get(0).forOperator();
        return switch (kind) {
            case "map" -> in.map(Stubs.map(STEP), TYPE);
            case "flatMap" -> in.flatMap(Stubs.flatMap(STEP), TYPE);
            case "filter" -> in.filter(Stubs.filter(STEP));
            case "process" -> in.process(Stubs.process(STEP), TYPE);
            case "operator" -> in.transform(STEP, TYPE, Stubs.<String, String>operator(STEP));
            case "reduce" -> inputs.get(0).keyed().reduce(Stubs.reduce(STEP));
            case "window" -> inputs.get(0).keyed().window(WINDOWS).reduce(Stubs.reduce(STEP));
            case "windowAll" -> in.windowAll(WINDOWS).reduce(Stubs.reduce(STEP));
            case "watermarks" -> in.assignTimestampsAndWatermarks(Stubs.watermarks(STEP));
            case "async" -> AsyncDataStream.unorderedWait(in, Stubs.async(STEP, TYPE), 0, TimeUnit.SECONDS);
            default -> throw new IllegalArgumentException("unknown step " + kind);
        };
    }

    private static SingleOutputStreamOperator<String> twoInputs(String kind, Input left, Input right) {
        if (kind.equals("window"))
            return (SingleOutputStreamOperator<String>) left.beforeKey().join(right.beforeKey())
                    .where(Stubs.key(STEP), TYPE).equalTo(Stubs.key(STEP), TYPE)
                    .window(WINDOWS).apply(Stubs.<String, String, String>join(STEP), TYPE);
        if (right.broadcastState()) {
            var state = right.stream().broadcast(new MapStateDescriptor<>(STEP, TYPE, TYPE));
            return left.keyed() == null
                    ? left.stream().connect(state).process(Stubs.<String, String, String>broadcastProcess(STEP), TYPE)
                    : left.keyed().connect(state).process(Stubs.<String, String, String, String>keyedBroadcastProcess(STEP), TYPE);
        }
        ConnectedStreams<String, String> in = left.forOperator().connect(right.forOperator());
        return switch (kind) {
            case "map" -> in.map(Stubs.coMap(STEP), TYPE);
            case "flatMap" -> in.flatMap(Stubs.coFlatMap(STEP), TYPE);
            default -> in.process(Stubs.<String, String, String>coProcess(STEP), TYPE);
        };
    }

    private static SingleOutputStreamOperator<String> configure(SingleOutputStreamOperator<String> operator, JsonNode call) {
        if (call.path("nonParallel").asBoolean() && operator instanceof DataStreamSource) {
            // What Flink asks of a source that is no ParallelSourceFunction.
            OperatorValidationUtils.validateParallelism(call.path("parallelism").asInt(1), false);
            operator.setParallelism(1);
        } else if (call.path("nonParallel").asBoolean()) operator.forceNonParallel();
        if (call.has("parallelism")) operator.setParallelism(call.get("parallelism").asInt());
        if (call.has("maxParallelism")) operator.setMaxParallelism(call.get("maxParallelism").asInt());
        configure(operator.getTransformation(), call);
        return operator;
    }

    private static void configure(DataStreamSink<String> sink, JsonNode call) {
        if (call.has("parallelism")) sink.setParallelism(call.get("parallelism").asInt());
        if (call.has("maxParallelism")) sink.setMaxParallelism(call.get("maxParallelism").asInt());
        configure(sink.getTransformation(), call);
    }

    private static void configure(Transformation<?> transformation, JsonNode call) {
        transformation.setName(call.get("label").asText());
        if (call.has("uid")) transformation.setUid(call.get("uid").asText());
        // The newer kind of sink has got its hashes with the call that made it.
        if (call.has("uidHash") && !(transformation instanceof SinkTransformation)) transformation.setUidHash(call.get("uidHash").asText());
        if (call.has("slotSharingGroup")) transformation.setSlotSharingGroup(call.get("slotSharingGroup").asText());
        if (call.has("coLocationGroup")) transformation.setCoLocationGroupKey(call.get("coLocationGroup").asText());
        if (call.has("chaining"))
            ((PhysicalTransformation<?>) transformation)
                    .setChainingStrategy(ChainingStrategy.valueOf(call.get("chaining").asText().toUpperCase(Locale.ROOT)));
    }
}
