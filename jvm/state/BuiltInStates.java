package sluice.state;

import java.util.*;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.state.StateDescriptor;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.streaming.api.graph.StreamNode;
import sluice.compat.Fields;

/** The states that Flink's own operators always register. */
final class BuiltInStates {

    private BuiltInStates() {}

    /** The serializer of each state, by its descriptor's name or by what it holds. */
    static Map<String, TypeSerializer<?>> of(StreamNode node, ExecutionConfig config, JarClasses jar) {
        Object operator = Operators.of(node);
        Map<String, TypeSerializer<?>> states = new TreeMap<>();
        if (!Operators.isFlinks(operator)) return states;
        String kind = operator.getClass().getSimpleName();
        if (kind.equals("StreamGroupedReduceOperator")) states.put("reduced", serializerIn(operator, "serializer"));
        if (kind.equals("AsyncWaitOperatorFactory")) states.put("in flight", node.getTypeSerializersIn()[0]);
        if (kind.equals("IntervalJoinOperator")) {
            states.put("left buffer", serializerIn(operator, "leftTypeSerializer"));
            states.put("right buffer", serializerIn(operator, "rightTypeSerializer"));
        }
        List<Object> descriptors = new ArrayList<>(Collections.singleton(Windows.contentsOf(operator)));
        List<?> broadcast = Fields.of(operator, "broadcastStateDescriptors", List.class);
        if (broadcast != null) descriptors.addAll(broadcast);
        for (Object each : descriptors) {
            if (!(each instanceof StateDescriptor)) continue;
            var descriptor = (StateDescriptor<?, ?>) each;
            descriptor.initializeSerializerUnlessSet(config);
            states.put(descriptor.getName(), descriptor.getSerializer());
        }
        TypeSerializer<?> window = serializerIn(operator, "windowSerializer");
        if (window != null && jar.get(JarClasses.nameOf(window.getClass())) != null) states.put("windows", window);
        return states;
    }

    private static TypeSerializer<?> serializerIn(Object operator, String field) {
        return Fields.of(operator, field, TypeSerializer.class);
    }
}
