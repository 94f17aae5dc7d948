package sluice;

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
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.analysis.*;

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

    /** Each a {@link ClassNode} or a {@link JarClasses.Method}. */
    final List<Object> uses = new ArrayList<>();
    /** Of a class: those that may be called on its objects. */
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
        if (subject instanceof ClassNode node) readClass(node);
        else if (subject instanceof JarClasses.Method method) readMethod(method.owner(), method.node());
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
        // The name of a class whose objects may be in the state does count.
        boolean isNumbered = NUMBERED.matcher(name).matches() && ((node.access & ACC_SYNTHETIC) != 0 || jar.extendsFlink(name));
        return isNumbered ? "anonymous" : name;
    }

    private String type(String descriptor) {
        if (descriptor == null) return "";
        return descriptor.indexOf(';') < 0 ? descriptor : CLASS_IN_TYPE.matcher(descriptor).replaceAll(match -> Matcher.quoteReplacement(className(match.group())));
    }

    private void readClass(ClassNode node) {
        add(node.access, className(node.name), className(node.superName), node.interfaces.stream().map(this::className).toList(), type(node.signature));
        constant(node.visibleAnnotations);
        for (FieldNode field : node.fields.stream().sorted(Comparator.comparing(each -> each.name)).toList()) {
            if (field.name.startsWith("this$")) continue;
            if ((field.access & ACC_STATIC) != 0 && !field.name.equals("serialVersionUID")) continue;
            add(field.access, field.name, type(field.desc), type(field.signature), field.value);
            constant(field.visibleAnnotations);
        }
        for (FieldNode field : node.fields) if ((field.access & ACC_ENUM) != 0) add(field.name);
        // Without a public one, Flink does not take the class for a POJO.
        for (MethodNode method : node.methods) if (method.name.equals("<init>") && method.desc.equals("()V")) add(method.access);
        node.methods.stream()
                .filter(method -> (method.access & ACC_STATIC) == 0 && !method.name.equals("<init>") && !method.name.startsWith("lambda$"))
                .sorted(Comparator.comparing(method -> method.name + method.desc))
                .forEach(method -> methods.add(new JarClasses.Method(node, method)));
        byte[] providers = jar.resource("META-INF/services/" + node.name.replace('/', '.'));
        if (providers != null) new String(providers, StandardCharsets.UTF_8).lines().forEach(line -> follow(line.strip()));
    }

    private void follow(String name) {
        if (CLASS_NAME.matcher(name).matches() && jar.get(name.replace('.', '/')) != null) className(name.replace('.', '/'));
        byte[] resource = name.contains(".") ? jar.resource(name.replaceFirst("^/", "")) : null;
        if (resource != null) add(Digest.of(resource));
    }

    private void constant(Object value) {
        if (value instanceof Type type) add(type(type.getDescriptor()));
        else if (value instanceof Handle handle && handle.getTag() >= H_INVOKEVIRTUAL) call(handle.getOwner(), handle.getName(), handle.getDesc());
        else if (value instanceof Handle handle) add(className(handle.getOwner()), handle.getName());
        else if (value instanceof AnnotationNode annotation) constant(Arrays.asList(Type.getType(annotation.desc), annotation.values));
        else if (value instanceof Object[] array) constant(Arrays.asList(array));
        else if (value instanceof List<?> list) list.forEach(this::constant);
        else if (value != null) add(value.getClass().getSimpleName(), value.toString().length(), value);
        if (value instanceof String string) follow(string);
    }

    private void call(String owner, String name, String descriptor) {
        JarClasses.Method method = jar.method(owner, name, descriptor);
        int access = method == null ? 0 : method.node().access;
        if (method != null) uses.add(method);
        // Which of the jar's static methods it is shows in `uses`, and the class around one does not matter.
        if ((access & ACC_STATIC) == 0) add(className(owner), (access & ACC_SYNTHETIC) == 0 ? name : "");
        add(type(descriptor));
        if (method != null) {
            callsBack |= (access & ACC_ABSTRACT) != 0;
            return;
        }
        usesKeyedState |= (owner.endsWith("RuntimeContext") || owner.endsWith("KeyedStateStore")) && name.matches("get\\w*State");
        setsTimeToLive |= name.equals("enableTimeToLive");
        readsJobParameters |= name.equals("getGlobalJobParameters");
        reflects |= owner.startsWith("java/lang/") && REFLECTIVE.contains(name);
        boolean takesObject = descriptor.substring(0, descriptor.indexOf(')')).contains("java/lang/Object;");
        callsBack = callsBack || (name.equals("toString") || name.equals("hashCode")) && !owner.matches("java/lang/(?:String\\w*|Integer|Long)")
                || takesObject && !owner.matches("org/apache/flink/api/java/tuple/.*|kotlin/jvm/internal/Intrinsics");
    }

    private void readMethod(ClassNode owner, MethodNode method) {
        add(method.access, (method.access & (ACC_STATIC | ACC_SYNTHETIC)) == 0 ? method.name : "", type(method.desc), type(method.signature));
        constant(method.visibleAnnotations);
        Map<LabelNode, Integer> places = new HashMap<>();
        int place = 0;
        for (AbstractInsnNode instruction : method.instructions)
            if (instruction instanceof LabelNode label) places.put(label, place);
            else if (instruction.getOpcode() >= 0) place++;
        for (TryCatchBlockNode block : method.tryCatchBlocks)
            add(places.get(block.start), places.get(block.end), places.get(block.handler), block.type == null ? "" : className(block.type));
        for (AbstractInsnNode instruction : method.instructions) {
            if (instruction.getOpcode() < 0) continue;
            add("\n", instruction.getOpcode());
            readOperands(instruction, places);
            if (instruction instanceof MethodInsnNode call && call.name.equals("<init>") && call.owner.startsWith("org/apache/flink/") && call.owner.endsWith("StateDescriptor"))
                stateNames.add(firstArgument(owner, method, call));
        }
    }

    private void readOperands(AbstractInsnNode instruction, Map<LabelNode, Integer> places) {
        if (instruction instanceof MethodInsnNode call) call(call.owner, call.name, call.desc);
        else if (instruction instanceof FieldInsnNode field) readField(field);
        else if (instruction instanceof LdcInsnNode load) constant(load.cst);
        else if (instruction instanceof TypeInsnNode typed) add(className(typed.desc));
        else if (instruction instanceof VarInsnNode variable) add(variable.var);
        else if (instruction instanceof IntInsnNode number) add(number.operand);
        else if (instruction instanceof IincInsnNode step) add(step.var, step.incr);
        else if (instruction instanceof MultiANewArrayInsnNode array) add(type(array.desc), array.dims);
        else if (instruction instanceof JumpInsnNode jump) add(places.get(jump.label));
        else if (instruction instanceof TableSwitchInsnNode table) add(table.min, places.get(table.dflt), table.labels.stream().map(places::get).toList());
        else if (instruction instanceof LookupSwitchInsnNode table) add(table.keys, places.get(table.dflt), table.labels.stream().map(places::get).toList());
        else if (instruction instanceof InvokeDynamicInsnNode dynamic) {
            int before = uses.size();
            add(dynamic.name, type(dynamic.desc));
            callsBack |= uses.size() > before || dynamic.desc.matches(".*java/(?:lang/Object|util/).*");
            constant(dynamic.bsmArgs);
        }
    }

    private void readField(FieldInsnNode field) {
        add(className(field.owner), field.name, type(field.desc));
        if (field.getOpcode() != GETSTATIC) return;
        for (String each : jar.supertypes(field.owner)) {
            JarClasses.Method initializer = jar.method(each, "<clinit>", "()V");
            if (initializer != null) uses.add(initializer);
        }
    }

    /** Null unless it is a string that is written at the call. */
    private static String firstArgument(ClassNode owner, MethodNode method, MethodInsnNode call) {
        try {
            Frame<SourceValue> frame = new Analyzer<>(new SourceInterpreter()).analyze(owner.name, method)[method.instructions.indexOf(call)];
            if (frame == null) return null;
            var sources = frame.getStack(frame.getStackSize() - Type.getArgumentTypes(call.desc).length).insns;
            return sources.size() == 1 && sources.iterator().next() instanceof LdcInsnNode load && load.cst instanceof String name ? name : null;
        } catch (AnalyzerException e) {
            throw new IllegalStateException(e);
        }
    }
}
