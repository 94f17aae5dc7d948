package sluice.datastream;

import java.lang.invoke.SerializedLambda;
import java.time.Duration;
import java.util.Map;
import sluice.compat.Fields;
import sluice.core.Json;

/** What the objects of Flink's own watermark strategies show. */
final class Watermarks {

    private static final String STRATEGIES = "org.apache.flink.api.common.eventtime.";

    private Watermarks() {}

    /** {@code generator} is the method of {@code WatermarkStrategy} that made it, and unset for a user's own. */
    static Map<String, Object> of(Object strategy) {
        if (strategy == null) return null;
        Long idleness = null;
        while (strategy.getClass().getName().startsWith(STRATEGIES)) {
            Duration timeout = Fields.of(strategy, "idlenessTimeout", Duration.class);
            if (timeout != null) idleness = Math.max(1, timeout.toMillis());
            Object inner =
                Fields.of(strategy, "baseStrategy") != null
                    ? Fields.of(strategy, "baseStrategy")
                    : Fields.of(strategy, "strategy");
            if (inner == null) break;
            strategy = inner;
        }
        SerializedLambda lambda = Fields.lambda(strategy);
        boolean isFlinks =
            lambda != null &&
            lambda
                .getImplClass()
                .replace('/', '.')
                .equals(STRATEGIES + "WatermarkStrategy");
        return Json.object("idleness", idleness).with(
            "generator",
            isFlinks ? lambda.getImplMethodName().replaceAll("^lambda\\$|\\$.*", "") : null
        );
    }
}
