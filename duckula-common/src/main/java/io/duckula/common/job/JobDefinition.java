package io.duckula.common.job;

import io.duckula.common.mysql.read.ReadServer;
import io.duckula.plugin.RetriableException;
import org.jspecify.annotations.Nullable;

/** A job as its specs defined it at one moment. */
public interface JobDefinition {
    /**
     * Builds the source for one run.
     *
     * @throws RetriableException to have the specs read and this called again after a pause
     */
    Source<?> source(JobContext context);

    Destination destination();

    /** The source in which the job's plugins look things up, or null if the job has no instance. */
    default ReadServer.@Nullable Connector lookups() {
        return null;
    }

    /** Whether the job's spec, and all that it refers to, are still as they were. Asked about once a second. */
    boolean isCurrent();
}
