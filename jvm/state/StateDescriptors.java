package sluice.state;

import org.apache.flink.shaded.asm9.org.objectweb.asm.Type;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.*;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.analysis.*;

/** Finds the names that bytecode gives to Flink's state descriptors. */
final class StateDescriptors {

    private StateDescriptors() {}

    static boolean isMadeBy(AbstractInsnNode instruction) {
        if (!(instruction instanceof MethodInsnNode)) return false;
        MethodInsnNode call = (MethodInsnNode) instruction;
        return (
            call.name.equals("<init>") &&
            call.owner.startsWith("org/apache/flink/") &&
            call.owner.endsWith("StateDescriptor")
        );
    }

    /** The constructor's first argument. Null unless that is a string literal. */
    static String nameGivenIn(ClassNode owner, MethodNode method, MethodInsnNode call) {
        try {
            Frame<SourceValue> frame = new Analyzer<>(new SourceInterpreter()).analyze(owner.name, method)[
                method.instructions.indexOf(call)
            ];
            if (frame == null) return null;
            var sources = frame.getStack(frame.getStackSize() - Type.getArgumentTypes(call.desc).length).insns;
            AbstractInsnNode source = sources.size() == 1 ? sources.iterator().next() : null;
            Object constant = source instanceof LdcInsnNode ? ((LdcInsnNode) source).cst : null;
            return constant instanceof String ? (String) constant : null;
        } catch (AnalyzerException e) {
            throw new IllegalStateException(e);
        }
    }
}
