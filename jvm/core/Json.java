package sluice.core;

import java.io.BufferedReader;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;

/**
 * How Sluice and a program talk, one line of JSON a message. Requests come on standard input, which unlike arguments is
 * safe for any text on any system. Answers go to a file of their own, because the user's code may print anything to the
 * standard streams, replace them or close them.
 */
public final class Json {

    private static final ObjectMapper MAPPER = new ObjectMapper();
    private static final BufferedReader IN = new BufferedReader(
        new InputStreamReader(System.in, StandardCharsets.UTF_8)
    );
    private static final String ANSWERS = System.getProperty("sluice.answers");

    private Json() {}

    /** Null at the end of the input. */
    public static JsonNode next() throws IOException {
        String line = IN.readLine();
        return line == null ? null : MAPPER.readTree(line);
    }

    public static synchronized void send(Object answer) throws IOException {
        // Files.write would fail in a thread that the user's code has interrupted.
        try (OutputStream out = new FileOutputStream(ANSWERS, true)) {
            out.write(MAPPER.writeValueAsBytes(answer));
            out.write('\n');
        }
    }

    /** Starts an object with its first key. */
    public static JsonObject object(String key, Object value) {
        return new JsonObject().with(key, value);
    }

    public static Configuration configuration(JsonNode settings) {
        Configuration config = new Configuration();
        settings.fieldNames().forEachRemaining(key -> config.setString(key, settings.get(key).asText()));
        return config;
    }
}
