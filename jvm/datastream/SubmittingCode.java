package sluice.datastream;

import java.util.*;
import java.util.regex.Pattern;
import org.apache.flink.shaded.asm9.org.objectweb.asm.Handle;
import org.apache.flink.shaded.asm9.org.objectweb.asm.Opcodes;
import org.apache.flink.shaded.asm9.org.objectweb.asm.Type;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.*;
import sluice.state.JarClasses;

/** The methods of a program that may submit a job, directly or through other methods. */
final class SubmittingCode {

    private static final Pattern SUBMITTING = Pattern.compile("execute(?:Async|AndCollect|Sql|Insert|Plan|Internal)?");

    private final JarClasses jar;
    /** The calls that may lead to a job, each as class, name and descriptor. */
    private final Set<String> submittingCalls = new HashSet<>();
    /** The names of those calls. Checking them first avoids loading the supertypes of every class that a large jar calls. */
    private final Set<String> submittingNames = new HashSet<>();
    /** The submitting methods that code outside the jar may call at any time: lambdas, and what a thread runs. */
    final Set<JarClasses.Method> callbacks = new HashSet<>();

    /** Searches the classes in {@code starts}, and all that they name. */
    SubmittingCode(JarClasses jar, List<String> starts) {
        this.jar = jar;
        findSubmitting(starts);
    }

    private static boolean startsJob(String owner, String name) {
        return (
            owner.startsWith("org/apache/flink/") &&
            SUBMITTING.matcher(name).matches() &&
            !owner.matches(".*(?:Executor\\w*|/connectors?/.*|/shaded/.*)")
        );
    }

    private boolean submits(String owner, String name, String descriptor) {
        if (!name.startsWith("execute") && !submittingNames.contains(name)) return false;
        return jar
            .supertypes(owner)
            .stream()
            .anyMatch(each -> startsJob(each, name) || submittingCalls.contains(each + "." + name + descriptor));
    }

    boolean submits(AbstractInsnNode instruction) {
        if (instruction instanceof MethodInsnNode) {
            MethodInsnNode call = (MethodInsnNode) instruction;
            return submits(call.owner, call.name, call.desc);
        }
        Handle body = bodyOf(instruction);
        return body != null && submits(body.getOwner(), body.getName(), body.getDesc());
    }

    /** The method behind a lambda or a method reference that is made here, else null. */
    private static Handle bodyOf(AbstractInsnNode instruction) {
        if (!(instruction instanceof InvokeDynamicInsnNode)) return null;
        Object[] arguments = ((InvokeDynamicInsnNode) instruction).bsmArgs;
        boolean makesLambda = arguments.length > 1 && arguments[0] instanceof Type && arguments[1] instanceof Handle;
        return makesLambda ? (Handle) arguments[1] : null;
    }

    private void findSubmitting(List<String> starts) {
        List<JarClasses.Method> methods = methodsNear(starts);
        for (boolean hasGrown = true; hasGrown; ) {
            int before = submittingCalls.size();
            for (JarClasses.Method method : methods) {
                for (AbstractInsnNode instruction : method.node().instructions) {
                    if (submits(instruction)) note(method, instruction);
                }
            }
            hasGrown = submittingCalls.size() > before;
        }
    }

    private void note(JarClasses.Method method, AbstractInsnNode instruction) {
        MethodNode node = method.node();
        submittingNames.add(node.name);
        boolean mayOverride = (node.access & Opcodes.ACC_STATIC) == 0 && !node.name.equals("<init>");
        for (String owner : mayOverride ? jar.supertypes(method.owner().name) : Set.of(method.owner().name)) {
            if (!owner.equals("java/lang/Object")) submittingCalls.add(owner + "." + node.name + node.desc);
            if (node.name.matches("run|call") && owner.matches("java/.*(?:Runnable|Callable|Thread|Task)")) {
                callbacks.add(method);
            }
        }
        Handle body = bodyOf(instruction);
        if (body == null) return;
        InvokeDynamicInsnNode dynamic = (InvokeDynamicInsnNode) instruction;
        submittingNames.add(dynamic.name);
        submittingCalls.add(
            Type.getReturnType(dynamic.desc).getInternalName() + "." + dynamic.name + dynamic.bsmArgs[0]
        );
        JarClasses.Method lambda = jar.method(body.getOwner(), body.getName(), body.getDesc());
        if (lambda != null) callbacks.add(lambda);
    }

    /** The methods of every class that the program names, other than those of connectors. */
    private List<JarClasses.Method> methodsNear(List<String> starts) {
        List<JarClasses.Method> methods = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        for (Deque<String> names = new ArrayDeque<>(starts); !names.isEmpty(); ) {
            String name = names.pop();
            ClassNode node =
                seen.add(name) && !name.matches("org/apache/(?:flink/connector|kafka)/.*") ? jar.get(name) : null;
            if (node == null) continue;
            names.addAll(jar.supertypes(name));
            for (MethodNode method : node.methods) {
                methods.add(new JarClasses.Method(node, method));
                for (AbstractInsnNode instruction : method.instructions) {
                    String named = classNamedBy(instruction);
                    if (named != null) names.add(named);
                }
            }
        }
        return methods;
    }

    /** Null if the instruction names none. */
    private static String classNamedBy(AbstractInsnNode instruction) {
        if (instruction instanceof MethodInsnNode) return ((MethodInsnNode) instruction).owner;
        if (instruction instanceof FieldInsnNode) return ((FieldInsnNode) instruction).owner;
        Object constant = instruction instanceof LdcInsnNode ? ((LdcInsnNode) instruction).cst : null;
        if (constant instanceof Type && ((Type) constant).getSort() == Type.OBJECT) {
            return ((Type) constant).getInternalName();
        }
        Handle body = bodyOf(instruction);
        return body == null ? null : body.getOwner();
    }
}
