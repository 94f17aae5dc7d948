package sluice;

import java.util.*;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.api.common.state.StateDescriptor;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.streaming.api.graph.StreamEdge;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;

/** What an operator's objects and code show of its state, without opening it. */
final class StateReport {
    private final StreamGraph graph;
    private final Reach.Library library;
    private final Map<StreamNode, Set<String>> classesUpTo = new HashMap<>();

    StateReport(StreamGraph graph, Reach.Library library) {
        this.graph = graph;
        this.library = library;
    }

    static Object operatorOf(StreamNode node) {
        StreamOperatorFactory<?> factory = node.getOperatorFactory();
        return factory instanceof SimpleOperatorFactory<?> simple ? simple.getOperator() : factory;
    }

    /** The {@code Source} or {@code Sink} of one of Flink's own operators, else null. */
    static Object connectorOf(StreamNode node) {
        Object operator = operatorOf(node);
        return switch (operator == null || !operator.getClass().getName().startsWith("org.apache.flink.streaming.") ? "" : operator.getClass().getSimpleName()) {
            case "SourceOperatorFactory" -> Fields.of(operator, "source");
            case "SinkWriterOperatorFactory", "CommitterOperatorFactory" -> Fields.of(operator, "sink");
            default -> null;
        };
    }

    Map<String, Object> of(StreamNode node) {
        try {
            return read(node);
        } catch (RuntimeException | LinkageError | StackOverflowError e) {
            // The job's plan is of use without it.
            return Json.object("unread", e.getClass().getSimpleName());
        }
    }

    private Map<String, Object> read(StreamNode node) {
        Object operator = operatorOf(node);
        Object connector = connectorOf(node);
        Map<String, Object> kafka = Connectors.kafka(connector);
        if (kafka != null) return Json.object("kafka", kafka);

        Values values = valuesOf(node);
        Reach reach = library.reach(values, false);
        boolean isOpenEnded = values.hasUnseenState || reach.any(piece -> piece.reflects);
        boolean declaresState = !values.stateNames.isEmpty() || reach.any(piece -> piece.usesState);
        Map<String, TypeSerializer<?>> states = statesOf(node, operator);
        Values settings = new Values(library).add("config", graph.getExecutionConfig());
        if (reach.any(piece -> piece.readsJobParameters)) settings.add("parameters", graph.getExecutionConfig().getGlobalJobParameters().toMap());
        Reach ofSettings = library.reach(settings, false);
        values.entries.addAll(settings.entries);
        return Json.object(
                "key", node.getStateKeySerializer() == null ? null : typeOf(node.getStateKeySerializer()),
                "keySelector", node.getStatePartitioners().length == 0 ? null : keySelectorOf(node),
                "window", windowOf(operator),
                "states", states.entrySet().stream().collect(Collectors.toMap(Map.Entry::getKey, state -> typeOf(state.getValue()))),
                "subclassesInStates", subclassesOf(node, states.values()),
                "declaresState", declaresState ? Boolean.TRUE : isOpenEnded ? null : Boolean.FALSE,
                "usesKeyedState", reach.any(piece -> piece.usesKeyedState),
                "stateNames", isOpenEnded ? null : reach.stateNames(values.stateNames),
                "timeToLive", values.hasTimeToLive || reach.any(piece -> piece.setsTimeToLive),
                "code", reach.code() + ofSettings.code(),
                "classes", reach.shapes() + ofSettings.shapes() + shapesOf(reach.subclassesAmong(classesUpTo(node)))
                        + subclassesOf(node, Arrays.asList(node.getTypeSerializersIn())),
                "values", values.entries);
    }

    private String typeOf(TypeSerializer<?> serializer) {
        return new StateTypes(library, new Values(library)).of(serializer);
    }

    private Values valuesOf(StreamNode node) {
        Object connector = connectorOf(node);
        Values values = new Values(library).without((Object[]) node.getStatePartitioners());
        // The report names a window's contents and its triggers by themselves.
        values.without(contentsOf(operatorOf(node)));
        for (Object trigger : triggersOf(operatorOf(node)))
            if (trigger.getClass().getName().startsWith("org.apache.flink.streaming.")) values.without(Fields.of(trigger, "stateDesc"));
        // A DataGeneratorSource keeps only its place in this sequence.
        if (connector != null && connector.getClass().getName().startsWith("org.apache.flink.") && Fields.of(connector, "numberSource") != null)
            connector = Fields.of(connector, "numberSource");
        return values.add("operator", connector != null ? connector : operatorOf(node));
    }

    /** The jar's classes whose objects this operator or one before it may make. */
    private Set<String> classesUpTo(StreamNode node) {
        if (classesUpTo.containsKey(node)) return classesUpTo.get(node);
        Object connector = connectorOf(node);
        Object maker = Connectors.kafka(connector) != null ? Fields.of(connector, "deserializationSchema") : operatorOf(node);
        Set<String> classes = new HashSet<>(library.reach(new Values(library).add("operator", maker), false).classes);
        classes.removeIf(library.jar::extendsFlink);
        for (StreamEdge edge : node.getInEdges()) classes.addAll(classesUpTo(graph.getStreamNode(edge.getSourceId())));
        classesUpTo.put(node, classes);
        return classes;
    }

    private String shapesOf(Set<String> classes) {
        return classes.isEmpty() ? "" : Digest.of(new TreeSet<>(classes).stream().map(name -> library.piece(library.jar.get(name)).digest).toList());
    }

    /** Flink writes an object of a subclass with all its fields, and Kryo whatever a list or an {@code Object} holds. */
    private String subclassesOf(StreamNode node, Collection<TypeSerializer<?>> serializers) {
        Values types = new Values(library);
        serializers.stream().filter(Objects::nonNull).forEach(serializer -> types.add("type", serializer));
        if (types.hasKryo) return shapesOf(classesUpTo(node));
        return shapesOf(classesUpTo(node).stream()
                .filter(name -> library.jar.supertypes(name).stream().skip(1).anyMatch(types.pojos::contains))
                .collect(Collectors.toSet()));
    }

    /** A selector that only reads a field of a record does not change with the record's other fields. */
    private Map<String, Object> keySelectorOf(StreamNode node) {
        Values values = new Values(library).add("selector", node.getStatePartitioners());
        Reach reach = library.reach(values, true);
        Set<String> subclasses = reach.subclassesAmong(classesUpTo(node));
        subclasses.forEach(name -> values.roots.add(library.jar.get(name)));
        if (!subclasses.isEmpty() || reach.any(piece -> piece.callsBack || piece.reflects)) reach = library.reach(values, false);
        // The hash code of a key decides its key group.
        Values key = new Values(library);
        key.add("key", node.getStateKeySerializer()).pojos.stream().map(library.jar::get).filter(Objects::nonNull).forEach(key.roots::add);
        return Json.object("code", reach.code() + library.reach(key, false).code(), "values", values.entries);
    }

    /** The descriptor of a window's contents. Null for any other operator. */
    private static Object contentsOf(Object operator) {
        if (operator == null || !operator.getClass().getName().startsWith("org.apache.flink.streaming.")) return null;
        Object evicting = Fields.of(operator, "evictingWindowStateDescriptor");
        return evicting != null ? evicting : Fields.of(operator, "windowStateDescriptor");
    }

    private static List<Object> triggersOf(Object operator) {
        return Stream.iterate(Fields.of(operator, "trigger"), Objects::nonNull, trigger -> Fields.of(trigger, "nestedTrigger")).toList();
    }

    private static List<String> windowOf(Object operator) {
        if (contentsOf(operator) == null) return null;
        List<Object> parts = new ArrayList<>(List.of(Fields.of(operator, "windowAssigner")));
        parts.addAll(triggersOf(operator));
        parts.add(contentsOf(operator));
        return parts.stream().map(part -> part.getClass().getSimpleName().replace("Descriptor", "")).toList();
    }

    /** The states that Flink's own operators always register, by what they hold. */
    private Map<String, TypeSerializer<?>> statesOf(StreamNode node, Object operator) {
        Map<String, TypeSerializer<?>> states = new TreeMap<>();
        if (operator == null || !operator.getClass().getName().startsWith("org.apache.flink.streaming.")) return states;
        switch (operator.getClass().getSimpleName()) {
            case "StreamGroupedReduceOperator" -> states.put("reduced", (TypeSerializer<?>) Fields.of(operator, "serializer"));
            case "AsyncWaitOperatorFactory" -> states.put("in flight", node.getTypeSerializersIn()[0]);
            case "IntervalJoinOperator" -> {
                states.put("left buffer", (TypeSerializer<?>) Fields.of(operator, "leftTypeSerializer"));
                states.put("right buffer", (TypeSerializer<?>) Fields.of(operator, "rightTypeSerializer"));
            }
            default -> {}
        }
        List<Object> descriptors = new ArrayList<>(Collections.singleton(contentsOf(operator)));
        if (Fields.of(operator, "broadcastStateDescriptors") instanceof List<?> broadcast) descriptors.addAll(broadcast);
        for (Object each : descriptors)
            if (each instanceof StateDescriptor<?, ?> descriptor) {
                descriptor.initializeSerializerUnlessSet(graph.getExecutionConfig());
                states.put(descriptor.getName(), descriptor.getSerializer());
            }
        if (Fields.of(operator, "windowSerializer") instanceof TypeSerializer<?> window && library.jar.get(JarClasses.nameOf(window.getClass())) != null)
            states.put("windows", window);
        return states;
    }
}
