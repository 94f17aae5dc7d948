package sluice.inspect;

import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/**
 * Prints, one a line, what a jar tells about the Flink that it needs. It loads none of the jar's classes, and needs no
 * Flink itself. Standard input holds the jar's path.
 */
public final class InspectJar {

    private static final Pattern VERSION = Pattern.compile(
        "<(?:flink[.-]?[vV]ersion|version\\.flink)>\\s*(\\d+\\.\\d+[\\w.-]*)"
    );
    private static final Pattern CLUE = Pattern.compile(
        "org/apache/flink/(?:table|cep)(?=/)|(?i:rocksdb)|\\bforst\\b|functions/(?:source|sink)/legacy(?=/)" +
            "|functions/(?:source|sink)/\\w*Function|windowing/time/Time\\b|api/common/time/Time\\b"
    );

    private InspectJar() {}

    public static void main(String[] args) throws Exception {
        Path jar = Path.of(new String(System.in.readAllBytes(), StandardCharsets.UTF_8));
        Set<String> found = new TreeSet<>();
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            for (var entry : Collections.list(zip.entries())) {
                String name = entry.getName();
                // Apache's own libraries would mislead: they mention every Flink that they can work with.
                boolean isOwnClass = name.endsWith(".class") && !name.startsWith("org/apache/");
                boolean isOwnPom = name.endsWith("/pom.xml") && !name.startsWith("META-INF/maven/org.apache.");
                if (!isOwnClass && !isOwnPom) continue;
                try (InputStream in = zip.getInputStream(entry)) {
                    String text = new String(in.readNBytes(1 << 22), StandardCharsets.ISO_8859_1);
                    if (isOwnPom) {
                        VERSION.matcher(text)
                            .results()
                            .forEach(match -> found.add("flink " + match.group(1)));
                    } else if (text.contains("org/apache/flink/")) {
                        CLUE.matcher(text)
                            .results()
                            .forEach(match -> found.add(match.group()));
                    }
                }
            }
        } catch (ZipException e) {
            found.add("no jar");
        }
        found.forEach(System.out::println);
    }
}
