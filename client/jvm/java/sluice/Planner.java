package sluice;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.executiongraph.ExecutionJobVertex;
import org.apache.flink.runtime.executiongraph.ExecutionVertex;
import org.apache.flink.runtime.jobgraph.JobEdge;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.JobVertex;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Answers each job on standard input with what Flink makes of it, or with how long that takes. */
public final class Planner {
    public static void main(String[] args) throws Exception {
        for (JsonNode job; (job = Json.next()) != null; ) Json.send(job.has("seconds") ? time(job) : answer(job));
        System.exit(0);
    }

    private static StreamExecutionEnvironment replayed(JsonNode job) {
        StreamExecutionEnvironment env = new StreamExecutionEnvironment(Json.configuration(job.get("config")));
        Replay.build(env, job.get("calls"));
        return env;
    }

    private static Map<String, Object> answer(JsonNode job) throws Exception {
        return answer(() -> replayed(job), Json.configuration(job.get("config")));
    }

    /** An exception counts as Flink's verdict only if Flink threw it. */
    public static Map<String, Object> answer(Callable<StreamExecutionEnvironment> program, Configuration config) throws Exception {
        try {
            JobGraph job = program.call().getStreamGraph().getJobGraph();
            return job.isDynamic() ? Json.object("adaptive", true) : describe(job, Scheduling.of(job, config));
        } catch (Exception e) {
            List<Throwable> causes = Failures.causes(e);
            Throwable root = causes.get(causes.size() - 1);
            String thrower = Arrays.stream(root.getStackTrace()).map(StackTraceElement::getClassName)
                    .filter(name -> !name.startsWith("java.") && !name.startsWith("jdk.")).findFirst().orElse("");
            if (!thrower.startsWith("org.apache.flink.")) throw e;
            return Json.object("rejected", String.valueOf(root.getMessage()).lines().findFirst().orElse(""));
        }
    }

    /** Milliseconds from API calls already made to regions and shared slots, for each run. */
    private static Map<String, Object> time(JsonNode job) throws Exception {
        Configuration config = Json.configuration(job.get("config"));
        List<Double> runs = new ArrayList<>();
        // Loading Flink's classes must not use up the time for warming them.
        answer(job);
        long end = System.nanoTime() + (long) (job.get("seconds").asDouble() * 1e9);
        while (runs.size() < 10 || System.nanoTime() < end) {
            StreamExecutionEnvironment env = replayed(job);
            long start = System.nanoTime();
            Scheduling.of(env.getStreamGraph().getJobGraph(), config);
            runs.add((System.nanoTime() - start) / 1e6);
        }
        return Json.object("runs", runs);
    }

    private static Map<String, Object> describe(JobEdge edge) {
        return Json.object(
                "exchange", edge.getSource().getResultType().mustBePipelinedConsumed() ? "pipelined" : "blocking",
                "partitioner", edge.getShipStrategyName(),
                "task", edge.getSource().getProducer().getID().toString());
    }

    private static Map<String, Object> describe(JobGraph job, Scheduling scheduling) {
        Map<Object, Integer> slots = new IdentityHashMap<>();
        Map<Object, Integer> regions = new IdentityHashMap<>();
        Map<Integer, Set<Integer>> slotsOfRegion = new HashMap<>();
        List<Object> tasks = new ArrayList<>();
        int operators = 0;
        for (JobVertex vertex : job.getVerticesSortedTopologicallyFromSources()) {
            ExecutionJobVertex task = scheduling.graph().getJobVertex(vertex.getID());
            List<Integer> slotOf = new ArrayList<>();
            List<Integer> regionOf = new ArrayList<>();
            for (ExecutionVertex subtask : task.getTaskVertices()) {
                Object pipelined = scheduling.graph().getSchedulingTopology().getPipelinedRegionOfVertex(subtask.getID());
                int slot = slots.computeIfAbsent(scheduling.sharedSlots().get(subtask.getID()), key -> slots.size());
                int region = regions.computeIfAbsent(pipelined, key -> regions.size());
                slotsOfRegion.computeIfAbsent(region, key -> new HashSet<>()).add(slot);
                slotOf.add(slot);
                regionOf.add(region);
            }
            operators += vertex.getOperatorIDs().size();
            Map<String, Object> described = Json.object(
                    "id", vertex.getID().toString(),
                    "name", vertex.getName(),
                    "operatorIds", vertex.getOperatorIDs().stream().map(ids -> ids.getGeneratedOperatorID().toString()).sorted().toList(),
                    "inputs", vertex.getInputs().stream().map(Planner::describe).toList(),
                    "parallelism", task.getParallelism(),
                    "maxParallelism", task.getMaxParallelism(),
                    "slotOf", slotOf,
                    "regionOf", regionOf);
            List<String> hashes = vertex.getOperatorIDs().stream()
                    .flatMap(ids -> ids.getUserDefinedOperatorID().stream()).map(Object::toString).sorted().toList();
            if (!hashes.isEmpty()) described.put("uidHashes", hashes);
            tasks.add(described);
        }
        Map<String, Object> summary = Json.object(
                "operators", operators,
                "tasks", tasks.size(),
                "subtasks", scheduling.sharedSlots().size(),
                "regions", regions.size(),
                "slots", slots.size(),
                "largestRegionSlots", slotsOfRegion.values().stream().mapToInt(Set::size).max().orElse(0));
        return Json.object("summary", summary, "tasks", tasks);
    }
}
