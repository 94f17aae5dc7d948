package sluice.state;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.base.ListSerializer;
import org.apache.flink.api.common.typeutils.base.MapSerializer;
import org.apache.flink.api.common.typeutils.base.TypeSerializerSingleton;
import org.apache.flink.api.java.typeutils.runtime.PojoSerializer;
import org.apache.flink.api.java.typeutils.runtime.TupleSerializer;
import org.apache.flink.streaming.runtime.streamrecord.StreamElementSerializer;
import sluice.compat.Fields;

/**
 * A serializer as text: {@code Long}, {@code List(String)}, {@code com.acme.Total(count Long, name String)}. One whose
 * rules of compatibility Sluice does not know is a name and a digest, as in {@code Kryo:com.acme.Event#1a2b3c4d}.
 */
final class StateTypes {

    /** Longer ones would crowd the imported file. */
    private static final int LONGEST = 1000;

    private final Reach.Library library;
    /** Collects the POJO classes that the serializers write, and whether any of them uses Kryo. */
    private final Values met;

    StateTypes(Reach.Library library, Values met) {
        this.library = library;
        this.met = met;
    }

    String of(TypeSerializer<?> serializer) {
        String text = spelledOut(serializer);
        return text != null && text.length() <= LONGEST ? text : digested(serializer);
    }

    private static String nameOf(TypeSerializer<?> serializer) {
        return serializer.getClass().getSimpleName().replaceFirst("Serializer$", "");
    }

    private String spelledOut(TypeSerializer<?> serializer) {
        Class<?> type = serializer.getClass();
        if (
            serializer instanceof TypeSerializerSingleton &&
            type.getName().startsWith("org.apache.flink.api.common.typeutils.base.")
        ) {
            return nameOf(serializer);
        }
        if (serializer instanceof ListSerializer) {
            return withParts("List", ((ListSerializer<?>) serializer).getElementSerializer());
        }
        if (serializer instanceof MapSerializer) {
            var map = (MapSerializer<?, ?>) serializer;
            return withParts("Map", map.getKeySerializer(), map.getValueSerializer());
        }
        if (serializer instanceof StreamElementSerializer) {
            return withParts("StreamElement", ((StreamElementSerializer<?>) serializer).getContainedTypeSerializer());
        }
        if (serializer instanceof TupleSerializer) {
            var tuple = (TupleSerializer<?>) serializer;
            if (tuple.getTupleClass().getName().startsWith("org.apache.flink.")) {
                return withParts(tuple.getTupleClass().getSimpleName(), tuple.getFieldSerializers());
            }
        }
        if (type != PojoSerializer.class) return null;
        Class<?> pojo = (Class<?>) Fields.of(serializer, "clazz");
        met.pojos.add(JarClasses.nameOf(pojo));
        if (((Object[]) Fields.of(serializer, "registeredSerializers")).length > 0) return null;
        Field[] fields = (Field[]) Fields.of(serializer, "fields");
        TypeSerializer<?>[] serializers = (TypeSerializer<?>[]) Fields.of(serializer, "fieldSerializers");
        List<String> parts = new ArrayList<>();
        for (int i = 0; i < fields.length; i++) {
            // To Flink, a field that moves to a superclass is another field.
            Class<?> owner = fields[i].getDeclaringClass();
            parts.add((owner == pojo ? "" : owner.getName() + ".") + fields[i].getName() + " " + of(serializers[i]));
        }
        return pojo.getName() + "(" + String.join(", ", parts) + ")";
    }

    private String withParts(String name, TypeSerializer<?>... parts) {
        return Arrays.stream(parts)
            .map(this::of)
            .collect(Collectors.joining(", ", name + "(", ")"));
    }

    private String digested(TypeSerializer<?> serializer) {
        Values values = new Values(library);
        values.addFields(serializer);
        met.pojos.addAll(values.pojos);
        met.hasKryo |= values.hasKryo || nameOf(serializer).equals("Kryo");
        Reach reach = library.reach(values, false);
        String subject = "";
        for (String field : List.of("type", "clazz", "enumClass")) {
            Class<?> type = Fields.of(serializer, field, Class.class);
            if (type != null) subject = ":" + type.getTypeName();
        }
        return (
            nameOf(serializer) +
            subject +
            "#" +
            Digest.of(values.entries + reach.code() + reach.shapes()).substring(0, 8)
        );
    }
}
