package io.duckula.common.job;

import io.duckula.common.zk.StoredJson;
import java.util.List;
import java.util.Map;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/**
 * What a job last said of itself in its status node.
 *
 * @param lockNode the writer's lock node; a live state holds only while that node holds the lock
 */
record Report(
        JobState state,
        String lockNode,
        @Nullable String position,
        @Nullable Long lagMs,
        Map<String, Long> counts,
        @Nullable String error) {
    /** Stands in for the report of a job that has never run. */
    static final Report NONE = new Report(JobState.STOPPED, "", null, null, Map.of(), null);

    private static final int LONGEST_ERROR = 8000;
    private static final StoredJson<Report> STORED = new StoredJson<>(Report.class, 1);

    Report {
        error = error == null ? null : Texts.shorten(error, LONGEST_ERROR);
    }

    static Report read(byte @Nullable [] data, JobNodes nodes) {
        return data == null ? NONE : STORED.read(data, "the status of " + nodes.name());
    }

    static Report read(JobLock lock) {
        JobNodes nodes = lock.nodes();
        return lock.call(
                "read the status of " + nodes.name(),
                zooKeeper -> read(Nodes.read(zooKeeper, nodes.status(), new Stat()), nodes));
    }

    void write(JobLock lock) {
        JobNodes nodes = lock.nodes();
        byte[] data = STORED.write(this);
        lock.write(
                "store the status of " + nodes.name(),
                zooKeeper -> List.of(Nodes.put(zooKeeper, nodes.status(), data)));
    }
}
