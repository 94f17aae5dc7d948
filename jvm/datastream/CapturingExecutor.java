package sluice.datastream;

import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.PipelineExecutor;
import org.apache.flink.core.execution.PipelineExecutorFactory;

/** An executor that starts no job, and hands each to {@link Submissions}. */
public final class CapturingExecutor implements PipelineExecutorFactory {

    static final String NAME = "sluice";

    private static final String EXECUTORS = "META-INF/services/" + PipelineExecutorFactory.class.getName();

    /** Static, because Flink makes the objects of this class itself, through a service loader. */
    private static volatile Submissions submissions;

    /** Gives a class loader in which Flink finds no executor but this one. */
    static ClassLoader install(ClassLoader parent, Submissions receiver) throws IOException {
        submissions = receiver;
        Path listing = Files.writeString(Files.createTempFile("executors", ".txt"), CapturingExecutor.class.getName());
        return new ClassLoader(parent) {
            @Override
            public Enumeration<URL> getResources(String name) throws IOException {
                return name.equals(EXECUTORS)
                    ? Collections.enumeration(List.of(listing.toUri().toURL()))
                    : super.getResources(name);
            }
        };
    }

    @Override
    public String getName() {
        return NAME;
    }

    @Override
    public boolean isCompatibleWith(Configuration config) {
        return true;
    }

    @Override
    public PipelineExecutor getExecutor(Configuration ignored) {
        return (pipeline, config, loader) -> CompletableFuture.completedFuture(submissions.take(pipeline, config));
    }
}
