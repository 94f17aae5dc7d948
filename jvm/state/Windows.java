package sluice.state;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import sluice.compat.Fields;

/** The parts of Flink's window operators. */
final class Windows {

    private Windows() {}

    /** The descriptor of a window's contents. Null for any other operator. */
    static Object contentsOf(Object operator) {
        if (!Operators.isFlinks(operator)) return null;
        Object evicting = Fields.of(operator, "evictingWindowStateDescriptor");
        return evicting != null ? evicting : Fields.of(operator, "windowStateDescriptor");
    }

    static List<Object> triggersOf(Object operator) {
        return Stream.iterate(Fields.of(operator, "trigger"), Objects::nonNull, trigger ->
            Fields.of(trigger, "nestedTrigger")
        ).collect(toList());
    }

    /** The classes of its assigner, its triggers and its state. Null for any other operator. */
    static List<String> classesOf(Object operator) {
        if (contentsOf(operator) == null) return null;
        List<Object> parts = new ArrayList<>(List.of(Fields.of(operator, "windowAssigner")));
        parts.addAll(triggersOf(operator));
        parts.add(contentsOf(operator));
        return parts
            .stream()
            .map(part -> part.getClass().getSimpleName().replace("Descriptor", ""))
            .collect(toList());
    }
}
