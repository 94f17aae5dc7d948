package sluice.core;

import java.util.LinkedHashMap;

/** A JSON object under construction. Its keys keep their order. */
public final class JsonObject extends LinkedHashMap<String, Object> {

    private static final long serialVersionUID = 1;

    /** A key whose value is null is left out. */
    public JsonObject with(String key, Object value) {
        if (value != null) put(key, value);
        return this;
    }
}
