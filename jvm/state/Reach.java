package sluice.state;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.ClassNode;

/** The jar's code that some objects can run, and the classes that this code names. */
final class Reach {

    /** Reads each piece of a jar once, however many operators use it. */
    static final class Library {

        final JarClasses jar;
        private final Map<Object, CodePiece> pieces = new HashMap<>();
        private final Map<Object, Reach> reaches = new HashMap<>();

        Library(JarClasses jar) {
            this.jar = jar;
        }

        /** With {@code onlyCalled}, only the called methods count of a class of which {@code values} holds no object. */
        Reach reach(Values values, boolean onlyCalled) {
            Object start = List.of(List.copyOf(values.roots), Set.copyOf(values.liveClasses), onlyCalled);
            return reaches.computeIfAbsent(start, key -> new Reach(this, values, onlyCalled));
        }

        CodePiece piece(Object subject) {
            return pieces.computeIfAbsent(subject, key -> new CodePiece(jar, key));
        }
    }

    private final Library library;
    private final Set<String> liveClasses;
    private final List<CodePiece> pieces = new ArrayList<>();
    private final List<Object> found = new ArrayList<>();
    private final Map<Object, Integer> numbers = new HashMap<>();
    private final String code;
    private final String shapes;
    final Set<String> classes = new TreeSet<>();

    private Reach(Library library, Values values, boolean onlyCalled) {
        this.library = library;
        liveClasses = Set.copyOf(values.liveClasses);
        StringBuilder code = new StringBuilder();
        StringBuilder shapes = new StringBuilder();
        values.roots.forEach(this::number);
        for (int next = 0; next < found.size(); next++) {
            Object subject = found.get(next);
            CodePiece piece = library.piece(subject);
            pieces.add(piece);
            if (!(subject instanceof ClassNode)) {
                code.append(piece.digest).append(piece.uses.stream().map(this::number).collect(toList()));
                continue;
            }
            ClassNode node = (ClassNode) subject;
            classes.add(node.name);
            if (onlyCalled && !liveClasses.contains(node.name)) continue;
            shapes.append(piece.digest);
            piece.uses.forEach(this::number);
            piece.methods.forEach(this::number);
        }
        this.code = code.length() == 0 ? "" : Digest.of(code);
        this.shapes = shapes.length() == 0 ? "" : Digest.of(shapes);
    }

    /** Numbers pieces in the order in which they are met. Unlike the compiler's names, that does not depend on other code. */
    private int number(Object subject) {
        return numbers.computeIfAbsent(subject, key -> {
            found.add(key);
            return found.size();
        });
    }

    boolean any(Predicate<CodePiece> test) {
        return pieces.stream().anyMatch(test);
    }

    /** A digest of the reached methods. */
    String code() {
        return code;
    }

    /** A digest of the fields and supertypes of the reached classes. */
    String shapes() {
        return shapes;
    }

    /**
     * The names of the states that the code declares, together with {@code held}, those of descriptors in fields. Null if a
     * name is computed, or is declared in a class that the operator may never run.
     */
    Set<String> stateNames(Set<String> held) {
        Set<String> names = new TreeSet<>(held);
        for (Object subject : found) {
            for (String name : library.piece(subject).stateNames) {
                if (name == null || !liveClasses.contains(((JarClasses.Method) subject).owner().name)) return null;
                names.add(name);
            }
        }
        return names;
    }

    /** The candidates that extend a reached class, and are not reached themselves. */
    Set<String> subclassesAmong(Set<String> candidates) {
        return candidates
            .stream()
            .filter(
                name -> !classes.contains(name) && library.jar.supertypes(name).stream().anyMatch(classes::contains)
            )
            .collect(Collectors.toCollection(TreeSet::new));
    }
}
