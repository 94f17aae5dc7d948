package sluice;

import java.lang.invoke.SerializedLambda;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.flink.api.connector.sink2.SupportsCommitter;
import org.apache.flink.api.connector.sink2.SupportsWriterState;
import org.apache.flink.api.connector.source.Source;

/** What the objects of Flink's own connectors and watermark strategies show. None of them is started. */
final class Connectors {
    private static final String STRATEGIES = "org.apache.flink.api.common.eventtime.";

    private Connectors() {}

    /** Null unless it is Flink's {@code KafkaSource} or {@code KafkaSink}, with the fields that Sluice knows. */
    static Map<String, Object> kafka(Object connector) {
        String name = connector == null ? "" : connector.getClass().getName();
        if (name.equals("org.apache.flink.connector.kafka.source.KafkaSource") && Fields.of(connector, "props") instanceof Properties properties) {
            Source<?, ?, ?> source = (Source<?, ?, ?>) connector;
            List<String> topics = topicsOf(Fields.of(connector, "subscriber"));
            return topics == null ? null : Json.object(
                    "topics", topics,
                    "brokers", String.valueOf(properties.get("bootstrap.servers")),
                    "formats", List.of(source.getSplitSerializer().getVersion(), source.getEnumeratorCheckpointSerializer().getVersion()));
        }
        if (name.equals("org.apache.flink.connector.kafka.sink.KafkaSink") && Fields.of(connector, "kafkaProducerConfig") instanceof Properties properties)
            return Json.object(
                    "brokers", String.valueOf(properties.get("bootstrap.servers")),
                    "guarantee", Fields.of(connector, "deliveryGuarantee") instanceof Enum<?> guarantee ? guarantee.name() : null,
                    "transactionTimeout", String.valueOf(properties.get("transaction.timeout.ms")),
                    "transactionNaming", Fields.of(connector, "transactionNamingStrategy") instanceof Enum<?> naming ? naming.name() : null,
                    "formats", List.of(
                            ((SupportsWriterState<?, ?>) connector).getWriterStateSerializer().getVersion(),
                            ((SupportsCommitter<?>) connector).getCommittableSerializer().getVersion()));
        return null;
    }

    private static List<String> topicsOf(Object subscriber) {
        if (!subscriber.getClass().getName().startsWith("org.apache.flink.")) return null;
        if (Fields.of(subscriber, "topicPattern") != null) return List.of("/" + Fields.of(subscriber, "topicPattern") + "/");
        for (String field : List.of("topics", "subscribedPartitions"))
            if (Fields.of(subscriber, field) instanceof Collection<?> topics) return topics.stream().map(String::valueOf).sorted().toList();
        return null;
    }

    /** {@code generator} is the method of {@code WatermarkStrategy} that made it, and unset for a user's own. */
    static Map<String, Object> watermarks(Object strategy) {
        if (strategy == null) return null;
        Long idleness = null;
        while (strategy.getClass().getName().startsWith(STRATEGIES)) {
            if (Fields.of(strategy, "idlenessTimeout") instanceof Duration timeout) idleness = Math.max(1, timeout.toMillis());
            Object inner = Fields.of(strategy, "baseStrategy") != null ? Fields.of(strategy, "baseStrategy") : Fields.of(strategy, "strategy");
            if (inner == null) break;
            strategy = inner;
        }
        SerializedLambda lambda = Fields.lambda(strategy);
        boolean isFlinks = lambda != null && lambda.getImplClass().replace('/', '.').equals(STRATEGIES + "WatermarkStrategy");
        return Json.object("idleness", idleness, "generator", isFlinks ? lambda.getImplMethodName().replaceAll("^lambda\\$|\\$.*", "") : null);
    }
}
