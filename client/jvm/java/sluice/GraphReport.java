package sluice;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import org.apache.flink.api.common.functions.Function;
import org.apache.flink.api.common.functions.RichFunction;
import org.apache.flink.api.connector.sink2.SupportsCommitter;
import org.apache.flink.api.connector.sink2.SupportsWriterState;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobType;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.checkpoint.ListCheckpointed;
import org.apache.flink.streaming.api.graph.*;
import org.apache.flink.streaming.api.operators.*;
import org.apache.flink.streaming.runtime.operators.sink.SinkWriterOperatorFactory;

/** The facts of a stream graph, as they are. What they mean for a file is decided by the caller. */
@SuppressWarnings("deprecation")
public final class GraphReport {
    private GraphReport() {}

    /** For a graph whose functions are on the class path. */
    public static Map<String, Object> of(StreamGraph graph, Configuration config) {
        return of(graph, config, new JarClasses(Thread.currentThread().getContextClassLoader()));
    }

    static Map<String, Object> of(StreamGraph graph, Configuration config, JarClasses jar) {
        StateReport states = new StateReport(graph, new Reach.Library(jar));
        Map<String, String> settings = new HashMap<>(config.toMap());
        settings.putAll(graph.getCheckpointConfig().toConfiguration().toMap());
        Map<Integer, byte[]> ids = new StreamGraphHasherV2().traverseStreamGraphAndGenerateHashes(graph);
        Map<String, Object> report = Json.object(
                "name", graph.getJobName(),
                "config", settings,
                // Up to Flink 1.20, `setRestartStrategy` leaves no trace in the configuration.
                "restarts", Fields.of(graph.getExecutionConfig(), "restartStrategyConfiguration") instanceof Serializable strategy
                        ? strategy.getClass().getSimpleName() : null,
                "batch", graph.getJobType() == JobType.BATCH,
                "dynamic", graph.isDynamic(),
                "chaining", graph.isChainingEnabled(),
                "parallelism", graph.getExecutionConfig().getParallelism(),
                "maxParallelism", graph.getExecutionConfig().getMaxParallelism(),
                "nodes", graph.getStreamNodes().stream()
                        .sorted(Comparator.comparingInt(StreamNode::getId))
                        .map(node -> describe(graph, node, ids.get(node.getId()), states))
                        .toList());
        report.putAll(JobGraphReport.of(graph, jar.loader));
        return report;
    }

    private static Map<String, Object> describe(StreamGraph graph, StreamNode node, byte[] id, StateReport states) {
        StreamOperatorFactory<?> factory = node.getOperatorFactory();
        Object operator = StateReport.operatorOf(node);
        Function function = factory instanceof UdfStreamOperatorFactory<?> udf ? udf.getUserFunction() : null;
        Object sink = factory instanceof SinkWriterOperatorFactory<?, ?> writer ? writer.getSink() : null;
        Object connector = operator instanceof StreamSource || operator instanceof StreamSink ? function : StateReport.connectorOf(node);
        return Json.object(
                "number", node.getId(),
                "id", HexFormat.of().formatHex(id),
                "name", node.getOperatorName(),
                "description", node.getOperatorDescription(),
                "operatorClass", operator == null ? "" : operator.getClass().getName(),
                "parallelism", node.getParallelism(),
                "parallelismConfigured", Fields.call(node, "isParallelismConfigured"),
                "maxParallelism", Fields.call(node, "getMaxParallelism"),
                "uid", node.getTransformationUID(),
                "uidHash", node.getUserHash(),
                "slotSharingGroup", node.getSlotSharingGroup(),
                "coLocationGroup", node.getCoLocationGroup(),
                "chaining", factory == null ? null : String.valueOf(factory.getChainingStrategy()),
                "legacy", factory != null && factory.isLegacySource(),
                "bounded", factory instanceof SourceOperatorFactory<?> source ? source.getBoundedness() == Boundedness.BOUNDED : null,
                "keyed", node.getStatePartitioners().length > 0,
                "rich", function instanceof RichFunction,
                "checkpointed", function instanceof CheckpointedFunction || function instanceof ListCheckpointed
                        || sink instanceof SupportsWriterState || sink instanceof SupportsCommitter,
                "connector", connector == null ? null : connector.getClass().getName(),
                "nonParallel", operator instanceof StreamSource && !isParallel(function.getClass()),
                "watermarks", Connectors.watermarks(operator != null && operator.getClass().getName().startsWith("org.apache.flink.streaming.")
                        ? Fields.of(operator, "watermarkStrategy") : null),
                "state", states.of(node),
                "readers", node.getOutEdgeIndices(),
                "edges", node.getInEdges().stream().map(edge -> describe(graph, edge)).toList());
    }

    /** The interface's package differs between versions. */
    private static boolean isParallel(Class<?> type) {
        return type != null && (type.getSimpleName().equals("ParallelSourceFunction")
                || isParallel(type.getSuperclass()) || Arrays.stream(type.getInterfaces()).anyMatch(GraphReport::isParallel));
    }

    private static Map<String, Object> describe(StreamGraph graph, StreamEdge edge) {
        return Json.object(
                "from", edge.getSourceId(),
                "input", Math.max(0, edge.getTypeNumber() - 1),
                "partitionerClass", edge.getPartitioner().getClass().getSimpleName(),
                "partitioner", edge.getPartitioner().getClass().getSimpleName().startsWith("Forward") ? "FORWARD" : edge.getPartitioner().toString(),
                "mode", edge.getExchangeMode().name(),
                "sideOutput", edge.getOutputTag() == null ? null : edge.getOutputTag().getId(),
                "chained", StreamingJobGraphGenerator.isChainable(edge, graph));
    }
}
