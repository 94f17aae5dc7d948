package sluice.compat;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.operators.coordination.CoordinationRequestGateway;

/** The client of a job that was never started, and seems to have finished. The interfaces' methods differ between versions. */
public final class FinishedJob {

    private FinishedJob() {}

    /** {@code onWait} runs whenever the program asks for anything but the job's id. */
    public static JobClient client(Runnable onWait) {
        JobID id = new JobID();
        Class<?>[] interfaces = { JobClient.class, CoordinationRequestGateway.class };
        InvocationHandler handler = (client, method, arguments) -> {
            if (method.getDeclaringClass() == Object.class) return method.invoke(id, arguments);
            if (method.getName().equals("getJobID")) return id;
            onWait.run();
            return answer(method.getName(), id);
        };
        return (JobClient) Proxy.newProxyInstance(FinishedJob.class.getClassLoader(), interfaces, handler);
    }

    private static CompletableFuture<?> answer(String method, JobID id) {
        switch (method) {
            case "getJobExecutionResult":
                return CompletableFuture.completedFuture(new JobExecutionResult(id, 0, Map.of()));
            case "getJobStatus":
                return CompletableFuture.completedFuture(JobStatus.FINISHED);
            default:
                return CompletableFuture.failedFuture(new UnsupportedOperationException("The job was not started."));
        }
    }
}
