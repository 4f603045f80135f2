package io.duckula.common.job;

import io.duckula.plugin.PluginContext;
import io.duckula.plugin.RetriableException;
import java.time.Instant;
import java.util.Set;

/** What the host offers a {@link Source}, beyond what it offers plugins. Safe from any thread. */
public interface JobContext extends PluginContext {
    /** The job's durable state. */
    JobStore store();

    /** Withdraws a warning whose cause has gone. */
    void clearWarning(String key);

    /** Shows an outage in the job's status, and logs it unless it was just logged. */
    void retrying(RetriableException outage);

    /** Ends the outage that {@link #retrying} showed, if there is one. */
    void recovered();

    /** When a delivery last failed and had to be tried again; {@link Instant#MIN} if none has. */
    default Instant lastFailedDelivery() {
        return Instant.MIN;
    }

    /** As {@link JobFence#hold}, for a job whose processes share the work. */
    void holdPartitions(Set<Integer> partitions);

    /** Ends this run at once, giving up what is not yet delivered. A hosted job then starts again from its checkpoint. */
    void startOver();
}
