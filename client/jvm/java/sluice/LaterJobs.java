package sluice;

import java.lang.StackWalker.StackFrame;
import java.util.*;
import java.util.regex.Pattern;
import org.apache.flink.shaded.asm9.org.objectweb.asm.Handle;
import org.apache.flink.shaded.asm9.org.objectweb.asm.Opcodes;
import org.apache.flink.shaded.asm9.org.objectweb.asm.Type;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.*;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.analysis.*;

/**
 * Tells from a program's bytecode whether it may submit another job after the one that it is submitting, so that the
 * rest of a program with one job need not be run.
 */
final class LaterJobs {
    private static final Pattern SUBMITTING = Pattern.compile("execute(?:Async|AndCollect|Sql|Insert|Plan|Internal)?");
    private static final Pattern PASSES_A_CALL_ON = Pattern.compile("(?:java\\.lang\\.(?:reflect|invoke)|jdk\\.internal\\.reflect)\\..*");

    private final JarClasses jar;
    /** The calls that may lead to a job, each as class, name and descriptor. */
    private final Set<String> submittingCalls = new HashSet<>();
    /** Their names alone, which rule out nearly every call of a large jar at little cost. */
    private final Set<String> submittingNames = new HashSet<>();
    /** The methods behind them that code outside the jar may call at any time: lambdas, and what a thread runs. */
    private final Set<JarClasses.Method> callbacks = new HashSet<>();

    LaterJobs(JarClasses jar) {
        this.jar = jar;
    }

    boolean arePossible() {
        List<StackFrame> stack = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).walk(frames -> frames.toList());
        int entry = 0;
        while (entry < stack.size() && !stack.get(entry).getClassName().endsWith(".PackagedProgram")) entry++;
        // What the main thread does meanwhile is not known.
        if (entry == stack.size()) return true;
        List<JarClasses.Method> methods = stack.subList(0, entry).stream()
                .map(frame -> jar.method(JarClasses.nameOf(frame.getDeclaringClass()), frame.getMethodName(), frame.getDescriptor()))
                .toList();
        findSubmitting(methods.stream().filter(Objects::nonNull).map(method -> method.owner().name).toList());
        if (!methods.containsAll(callbacks)) return true;
        boolean isInProgram = false;
        for (int i = 1; i < entry; i++) {
            StackFrame frame = stack.get(i);
            if (methods.get(i) != null) isInProgram = true;
            // A method such as `forEach` may call the program's code again.
            else if (isInProgram && !PASSES_A_CALL_ON.matcher(frame.getClassName()).matches()) return true;
            if (methods.get(i) != null && submitsAfter(methods.get(i), frame.getLineNumber(), stack.get(i - 1).getMethodName())) return true;
        }
        return false;
    }

    private static boolean startsJob(String owner, String name) {
        return owner.startsWith("org/apache/flink/") && SUBMITTING.matcher(name).matches() && !owner.matches(".*(?:Executor\\w*|/connectors?/.*|/shaded/.*)");
    }

    private boolean submits(String owner, String name, String descriptor) {
        if (!name.startsWith("execute") && !submittingNames.contains(name)) return false;
        return jar.supertypes(owner).stream().anyMatch(each -> startsJob(each, name) || submittingCalls.contains(each + "." + name + descriptor));
    }

    private boolean submits(AbstractInsnNode instruction) {
        if (instruction instanceof MethodInsnNode call) return submits(call.owner, call.name, call.desc);
        Handle body = bodyOf(instruction);
        return body != null && submits(body.getOwner(), body.getName(), body.getDesc());
    }

    /** The method behind a lambda or a method reference that is made here, else null. */
    private static Handle bodyOf(AbstractInsnNode instruction) {
        return instruction instanceof InvokeDynamicInsnNode dynamic && dynamic.bsmArgs.length > 1 && dynamic.bsmArgs[0] instanceof Type
                && dynamic.bsmArgs[1] instanceof Handle body ? body : null;
    }

    private void findSubmitting(List<String> starts) {
        List<JarClasses.Method> methods = methodsNear(starts);
        for (boolean hasGrown = true; hasGrown; ) {
            int before = submittingCalls.size();
            for (JarClasses.Method method : methods)
                for (AbstractInsnNode instruction : method.node().instructions) if (submits(instruction)) note(method, instruction);
            hasGrown = submittingCalls.size() > before;
        }
    }

    private void note(JarClasses.Method method, AbstractInsnNode instruction) {
        MethodNode node = method.node();
        submittingNames.add(node.name);
        boolean mayOverride = (node.access & Opcodes.ACC_STATIC) == 0 && !node.name.equals("<init>");
        for (String owner : mayOverride ? jar.supertypes(method.owner().name) : Set.of(method.owner().name)) {
            if (!owner.equals("java/lang/Object")) submittingCalls.add(owner + "." + node.name + node.desc);
            if (node.name.matches("run|call") && owner.matches("java/.*(?:Runnable|Callable|Thread|Task)")) callbacks.add(method);
        }
        Handle body = bodyOf(instruction);
        if (body == null) return;
        InvokeDynamicInsnNode dynamic = (InvokeDynamicInsnNode) instruction;
        submittingNames.add(dynamic.name);
        submittingCalls.add(Type.getReturnType(dynamic.desc).getInternalName() + "." + dynamic.name + dynamic.bsmArgs[0]);
        JarClasses.Method lambda = jar.method(body.getOwner(), body.getName(), body.getDesc());
        if (lambda != null) callbacks.add(lambda);
    }

    /** The methods of every class that the program names, other than those of connectors. */
    private List<JarClasses.Method> methodsNear(List<String> starts) {
        List<JarClasses.Method> methods = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        for (Deque<String> names = new ArrayDeque<>(starts); !names.isEmpty(); ) {
            String name = names.pop();
            ClassNode node = seen.add(name) && !name.matches("org/apache/(?:flink/connector|kafka)/.*") ? jar.get(name) : null;
            if (node == null) continue;
            names.addAll(jar.supertypes(name));
            for (MethodNode method : node.methods) {
                methods.add(new JarClasses.Method(node, method));
                for (AbstractInsnNode instruction : method.instructions)
                    if (instruction instanceof MethodInsnNode call) names.add(call.owner);
                    else if (instruction instanceof FieldInsnNode field) names.add(field.owner);
                    else if (instruction instanceof LdcInsnNode load && load.cst instanceof Type type && type.getSort() == Type.OBJECT) names.add(type.getInternalName());
                    else if (bodyOf(instruction) != null) names.add(bodyOf(instruction).getOwner());
            }
        }
        return methods;
    }

    /** Whether a job may follow once the call in that line has returned. */
    private boolean submitsAfter(JarClasses.Method method, int line, String callee) {
        InsnList instructions = method.node().instructions;
        List<Integer> inLine = new ArrayList<>();
        int present = -1;
        for (AbstractInsnNode instruction : instructions)
            if (instruction instanceof LineNumberNode number) present = number.line;
            else if (instruction instanceof MethodInsnNode && (line < 0 || present == line)) inLine.add(instructions.indexOf(instruction));
        List<Integer> named = inLine.stream().filter(at -> ((MethodInsnNode) instructions.get(at)).name.equals(callee)).toList();
        Map<Integer, Set<Integer>> successors = successorsIn(method);
        Set<Integer> seen = new HashSet<>();
        for (Deque<Integer> open = new ArrayDeque<>(named.isEmpty() ? inLine : named); !open.isEmpty(); )
            for (int next : successors.getOrDefault(open.pop(), Set.of())) {
                AbstractInsnNode instruction = instructions.get(next);
                boolean reflects = instruction instanceof MethodInsnNode call && call.owner.equals("java/lang/reflect/Method") && call.name.equals("invoke");
                if (reflects || submits(instruction)) return true;
                if (seen.add(next)) open.add(next);
            }
        return false;
    }

    /** Without the ways of exceptions: a program that tries a failed job again has no other job. */
    private static Map<Integer, Set<Integer>> successorsIn(JarClasses.Method method) {
        Map<Integer, Set<Integer>> successors = new HashMap<>();
        try {
            new Analyzer<>(new BasicInterpreter()) {
                @Override
                protected void newControlFlowEdge(int from, int to) {
                    successors.computeIfAbsent(from, key -> new HashSet<>()).add(to);
                }
            }.analyze(method.owner().name, method.node());
        } catch (AnalyzerException e) {
            throw new IllegalStateException(e);
        }
        return successors;
    }
}
