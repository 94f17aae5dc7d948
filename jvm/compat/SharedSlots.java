package sluice.compat;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.executiongraph.ExecutionGraph;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.JobType;
import org.apache.flink.runtime.scheduler.strategy.ExecutionVertexID;

/** Asks Flink's slot sharing strategies, which are not public, which subtasks share a slot. */
public final class SharedSlots {

    private SharedSlots() {}

    /** Subtasks in the same slot map to the same object. */
    @SuppressWarnings("unchecked")
    public static Map<ExecutionVertexID, Object> of(JobGraph job, ExecutionGraph graph, Configuration config)
        throws Exception {
        boolean balanced =
            job.getJobType() == JobType.STREAMING &&
            config.getString("taskmanager.load-balance.mode", "").equalsIgnoreCase("tasks");
        Class<?> type = Class.forName(
            "org.apache.flink.runtime.scheduler." +
                (balanced ? "TaskBalanced" : "LocalInput") +
                "PreferredSlotSharingStrategy"
        );
        Constructor<?> constructor = type.getDeclaredConstructors()[0];
        constructor.setAccessible(true);
        Object strategy = constructor.newInstance(
            graph.getSchedulingTopology(),
            job.getSlotSharingGroups(),
            job.getCoLocationGroups()
        );
        Field slots = (type.getSuperclass() == Object.class ? type : type.getSuperclass()).getDeclaredField(
            "executionSlotSharingGroupMap"
        );
        slots.setAccessible(true);
        return (Map<ExecutionVertexID, Object>) slots.get(strategy);
    }
}
