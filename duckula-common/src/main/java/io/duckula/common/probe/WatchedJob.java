package io.duckula.common.probe;

import io.duckula.common.job.JobHost;
import io.duckula.common.job.LocalStatus;
import io.duckula.common.job.StoredJob;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.plugin.DuckulaException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The view that the probes and JMX have of a job in this process. It is thread-safe. */
record WatchedJob(String kind, String id, JobHost host, ZooKeeperSession session) {

    LocalStatus status() {
        return host.localStatus();
    }

    void stop() {
        host.stop();
    }

    /** How many are stored; null while that cannot be read. */
    @Nullable
    Integer deadLetters() {
        return ifReadable(
                () -> session.children(session.layout().deadLetters(kind, id)).size());
    }

    /** How many are stored; null while that cannot be read. */
    @Nullable
    Integer warnings() {
        return ifReadable(() -> new StoredJob(session, kind, id).warnings().size());
    }

    /** The other metrics matter most during an outage, so they must not wait for ZooKeeper to come back. */
    private @Nullable Integer ifReadable(Supplier<Integer> count) {
        try {
            return session.isConnected() ? count.get() : null;
        } catch (DuckulaException unreadable) {
            return null;
        }
    }
}
