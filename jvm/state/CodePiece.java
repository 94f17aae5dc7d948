package sluice.state;

import static java.util.stream.Collectors.toList;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.shaded.asm9.org.objectweb.asm.Handle;
import org.apache.flink.shaded.asm9.org.objectweb.asm.Opcodes;
import org.apache.flink.shaded.asm9.org.objectweb.asm.Type;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.*;

/**
 * One method, or the fields of one class, as a digest and a list of what it uses. The digest leaves out what changes
 * when other code does: line numbers, and the names that the compiler gives to lambdas and anonymous classes.
 */
final class CodePiece implements Opcodes {

    private static final Pattern CLASS_IN_TYPE = Pattern.compile("(?<=L)[^;<>()\\[:]+(?=[;<])");
    private static final Pattern NUMBERED = Pattern.compile(".*\\$\\d+");
    private static final Pattern CLASS_NAME = Pattern.compile("[\\p{L}\\d_$.]{1,300}");
    private static final Set<String> REFLECTIVE = Set.of("forName", "loadClass", "newInstance", "invoke");
    private static final String OF_NOTHING = Digest.of("");

    /** The jar's classes and methods that it names, each a {@link ClassNode} or a {@link JarClasses.Method}. */
    final List<Object> uses = new ArrayList<>();
    /** For a class, the methods that may be called on its objects. */
    final List<JarClasses.Method> methods = new ArrayList<>();
    /** The name of each state descriptor that it makes, or null where that is computed. */
    final List<String> stateNames = new ArrayList<>();
    final String digest;

    boolean usesState;
    boolean usesKeyedState;
    boolean setsTimeToLive;
    boolean readsJobParameters;
    boolean reflects;
    /** It hands an object to Java or Flink, or calls an abstract method, so more may run than the methods it names. */
    boolean callsBack;

    private final JarClasses jar;
    private StringBuilder text = new StringBuilder();

    /** {@code subject} is a {@link ClassNode}, a {@link JarClasses.Method}, or a string that may name a class or a resource. */
    CodePiece(JarClasses jar, Object subject) {
        this.jar = jar;
        if (subject instanceof ClassNode) readClass((ClassNode) subject);
        else if (subject instanceof JarClasses.Method) readMethod((JarClasses.Method) subject);
        else follow((String) subject);
        digest = Digest.of(text);
        text = null;
    }

    boolean namesSomething() {
        return !uses.isEmpty() || !digest.equals(OF_NOTHING);
    }

    private void add(Object... words) {
        for (Object word : words) text.append(word).append(' ');
    }

    private String className(String name) {
        if (name.startsWith("[")) return type(name);
        usesState |= name.endsWith("StateDescriptor");
        ClassNode node = jar.get(name);
        if (node == null) return name;
        uses.add(node);
        // An anonymous function's number changes with unrelated code. Any other class may be in the state, under its name.
        boolean isNumbered =
            NUMBERED.matcher(name).matches() && ((node.access & ACC_SYNTHETIC) != 0 || jar.extendsFlink(name));
        return isNumbered ? "anonymous" : name;
    }

    private String type(String descriptor) {
        if (descriptor == null) return "";
        return descriptor.indexOf(';') < 0
            ? descriptor
            : CLASS_IN_TYPE.matcher(descriptor).replaceAll(match -> Matcher.quoteReplacement(className(match.group())));
    }

    private void readClass(ClassNode node) {
        add(
            node.access,
            className(node.name),
            className(node.superName),
            node.interfaces.stream().map(this::className).collect(toList()),
            type(node.signature)
        );
        constant(node.visibleAnnotations);
        for (FieldNode field : node.fields
            .stream()
            .sorted(Comparator.comparing(each -> each.name))
            .collect(toList())) {
            if (field.name.startsWith("this$")) continue;
            if ((field.access & ACC_STATIC) != 0 && !field.name.equals("serialVersionUID")) continue;
            add(field.access, field.name, type(field.desc), type(field.signature), field.value);
            constant(field.visibleAnnotations);
        }
        for (FieldNode field : node.fields) {
            if ((field.access & ACC_ENUM) != 0) add(field.name);
        }
        // Without a public constructor that takes no arguments, Flink does not take the class for a POJO.
        for (MethodNode method : node.methods) {
            if (method.name.equals("<init>") && method.desc.equals("()V")) add(method.access);
        }
        node.methods
            .stream()
            .filter(
                method ->
                    (method.access & ACC_STATIC) == 0 &&
                    !method.name.equals("<init>") &&
                    !method.name.startsWith("lambda$")
            )
            .sorted(Comparator.comparing(method -> method.name + method.desc))
            .forEach(method -> methods.add(new JarClasses.Method(node, method)));
        byte[] providers = jar.resource("META-INF/services/" + node.name.replace('/', '.'));
        if (providers != null) {
            new String(providers, StandardCharsets.UTF_8).lines().forEach(line -> follow(line.strip()));
        }
    }

    /** A string may name a class or a resource of the jar, which then counts too. */
    private void follow(String name) {
        if (CLASS_NAME.matcher(name).matches() && jar.get(name.replace('.', '/')) != null) {
            className(name.replace('.', '/'));
        }
        byte[] resource = name.contains(".") ? jar.resource(name.replaceFirst("^/", "")) : null;
        if (resource != null) add(Digest.of(resource));
    }

    private void constant(Object value) {
        if (value instanceof Type) add(type(((Type) value).getDescriptor()));
        else if (value instanceof Handle) readHandle((Handle) value);
        else if (value instanceof AnnotationNode) readAnnotation((AnnotationNode) value);
        else if (value instanceof Object[]) constant(Arrays.asList((Object[]) value));
        else if (value instanceof List) ((List<?>) value).forEach(this::constant);
        else if (value != null) add(value.getClass().getSimpleName(), value.toString().length(), value);
        if (value instanceof String) follow((String) value);
    }

    private void readHandle(Handle handle) {
        if (handle.getTag() >= H_INVOKEVIRTUAL) call(handle.getOwner(), handle.getName(), handle.getDesc());
        else add(className(handle.getOwner()), handle.getName());
    }

    private void readAnnotation(AnnotationNode annotation) {
        constant(Arrays.asList(Type.getType(annotation.desc), annotation.values));
    }

    private void call(String owner, String name, String descriptor) {
        JarClasses.Method method = jar.method(owner, name, descriptor);
        int access = method == null ? 0 : method.node().access;
        if (method != null) uses.add(method);
        // A static method of the jar counts only by its code, through `uses`, so it may be renamed or moved.
        if ((access & ACC_STATIC) == 0) add(className(owner), (access & ACC_SYNTHETIC) == 0 ? name : "");
        add(type(descriptor));
        if (method != null) {
            callsBack |= (access & ACC_ABSTRACT) != 0;
            return;
        }
        usesKeyedState |=
            (owner.endsWith("RuntimeContext") || owner.endsWith("KeyedStateStore")) && name.matches("get\\w*State");
        setsTimeToLive |= name.equals("enableTimeToLive");
        readsJobParameters |= name.equals("getGlobalJobParameters");
        reflects |= owner.startsWith("java/lang/") && REFLECTIVE.contains(name);
        boolean takesObject = descriptor.substring(0, descriptor.indexOf(')')).contains("java/lang/Object;");
        callsBack =
            callsBack ||
            ((name.equals("toString") || name.equals("hashCode")) &&
                !owner.matches("java/lang/(?:String\\w*|Integer|Long)")) ||
            (takesObject && !owner.matches("org/apache/flink/api/java/tuple/.*|kotlin/jvm/internal/Intrinsics"));
    }

    private void readMethod(JarClasses.Method subject) {
        MethodNode method = subject.node();
        add(
            method.access,
            (method.access & (ACC_STATIC | ACC_SYNTHETIC)) == 0 ? method.name : "",
            type(method.desc),
            type(method.signature)
        );
        constant(method.visibleAnnotations);
        Map<LabelNode, Integer> places = new HashMap<>();
        int place = 0;
        for (AbstractInsnNode instruction : method.instructions) {
            if (instruction instanceof LabelNode) places.put((LabelNode) instruction, place);
            else if (instruction.getOpcode() >= 0) place++;
        }
        for (TryCatchBlockNode block : method.tryCatchBlocks) {
            add(
                places.get(block.start),
                places.get(block.end),
                places.get(block.handler),
                block.type == null ? "" : className(block.type)
            );
        }
        for (AbstractInsnNode instruction : method.instructions) {
            if (instruction.getOpcode() < 0) continue;
            add("\n", instruction.getOpcode());
            readOperands(instruction, places);
            if (StateDescriptors.isMadeBy(instruction)) {
                stateNames.add(StateDescriptors.nameGivenIn(subject.owner(), method, (MethodInsnNode) instruction));
            }
        }
    }

    private void readOperands(AbstractInsnNode instruction, Map<LabelNode, Integer> places) {
        if (instruction instanceof MethodInsnNode) readCall((MethodInsnNode) instruction);
        else if (instruction instanceof FieldInsnNode) readField((FieldInsnNode) instruction);
        else if (instruction instanceof InvokeDynamicInsnNode) readDynamicCall((InvokeDynamicInsnNode) instruction);
        else if (instruction instanceof LdcInsnNode) constant(((LdcInsnNode) instruction).cst);
        else if (instruction instanceof TypeInsnNode) add(className(((TypeInsnNode) instruction).desc));
        else if (instruction instanceof VarInsnNode) add(((VarInsnNode) instruction).var);
        else if (instruction instanceof IntInsnNode) add(((IntInsnNode) instruction).operand);
        else if (instruction instanceof JumpInsnNode) add(places.get(((JumpInsnNode) instruction).label));
        else if (instruction instanceof IincInsnNode) {
            var step = (IincInsnNode) instruction;
            add(step.var, step.incr);
        } else if (instruction instanceof MultiANewArrayInsnNode) {
            var array = (MultiANewArrayInsnNode) instruction;
            add(type(array.desc), array.dims);
        } else if (instruction instanceof TableSwitchInsnNode) {
            var table = (TableSwitchInsnNode) instruction;
            add(table.min, places.get(table.dflt), table.labels.stream().map(places::get).collect(toList()));
        } else if (instruction instanceof LookupSwitchInsnNode) {
            var table = (LookupSwitchInsnNode) instruction;
            add(table.keys, places.get(table.dflt), table.labels.stream().map(places::get).collect(toList()));
        }
    }

    private void readCall(MethodInsnNode call) {
        call(call.owner, call.name, call.desc);
    }

    private void readDynamicCall(InvokeDynamicInsnNode dynamic) {
        int before = uses.size();
        add(dynamic.name, type(dynamic.desc));
        callsBack |= uses.size() > before || dynamic.desc.matches(".*java/(?:lang/Object|util/).*");
        constant(dynamic.bsmArgs);
    }

    private void readField(FieldInsnNode field) {
        add(className(field.owner), field.name, type(field.desc));
        if (field.getOpcode() != GETSTATIC) return;
        for (String each : jar.supertypes(field.owner)) {
            JarClasses.Method initializer = jar.method(each, "<clinit>", "()V");
            if (initializer != null) uses.add(initializer);
        }
    }
}
