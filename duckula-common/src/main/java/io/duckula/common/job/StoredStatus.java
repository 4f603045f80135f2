package io.duckula.common.job;

import io.duckula.common.text.MessageLimits;
import io.duckula.common.zk.StoredJson;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.zookeeper.Op;
import org.jspecify.annotations.Nullable;

/**
 * What a job last said of itself in its status node. Where processes share a job, the node has the latest of their
 * reports.
 *
 * @param lockNode the writer's lock node; a live state holds only while that node holds the lock
 */
record StoredStatus(
        JobState state,
        String lockNode,
        @Nullable String position,
        @Nullable Long lagMs,
        Map<String, Long> counts,
        @Nullable String error,
        @Nullable String errorCode,
        @Nullable Completion completion) {
    /** Stands in for the report of a job that has never run. */
    static final StoredStatus NONE = new StoredStatus(JobState.STOPPED, "", null, null, Map.of(), null, null, null);

    private static final int LONGEST_ERROR = 8000;
    private static final StoredJson<StoredStatus> STORED = new StoredJson<>(StoredStatus.class, 1);

    StoredStatus {
        error = error == null ? null : MessageLimits.shorten(error, LONGEST_ERROR);
    }

    static StoredStatus read(byte @Nullable [] data, JobNodes nodes) {
        return data == null ? NONE : STORED.read(data, "the status of " + nodes.name());
    }

    /** What the live reports of a job's processes, of which there is at least one, say together: the worst, or the sum. */
    static StoredStatus sum(List<StoredStatus> reports) {
        StoredStatus worst = Collections.max(
                reports,
                Comparator.comparing(report -> List.of(JobState.STARTING, JobState.RUNNING, JobState.RETRYING)
                        .indexOf(report.state)));
        Map<String, Long> counts = new TreeMap<>();
        reports.forEach(report -> report.counts.forEach((name, count) -> counts.merge(name, count, Long::sum)));
        String position = reports.stream()
                .map(StoredStatus::position)
                .filter(part -> part != null && !part.isEmpty())
                .reduce((left, right) -> left + "," + right)
                .orElse(null);
        Long lagMs = reports.stream()
                .map(StoredStatus::lagMs)
                .filter(Objects::nonNull)
                .max(Long::compare)
                .orElse(null);
        return new StoredStatus(
                worst.state, worst.lockNode, position, lagMs, counts, worst.error, worst.errorCode, worst.completion);
    }

    /** This report for a job that has no process. */
    StoredStatus atRest(
            JobState newState, @Nullable String newPosition, @Nullable String newError, @Nullable String newCode) {
        return new StoredStatus(newState, lockNode, newPosition, null, counts, newError, newCode, completion);
    }

    static StoredStatus read(JobLock lock) {
        return read(
                lock.read("the status of " + lock.nodes().name(), lock.nodes().status()), lock.nodes());
    }

    void write(JobLock lock) {
        JobNodes nodes = lock.nodes();
        byte[] data = STORED.write(this);
        lock.write("store the status of " + nodes.name(), zooKeeper -> {
            Op latest = NodeOperations.put(zooKeeper, nodes.status(), data);
            return SharedLockDriver.isShared(lock.path())
                    ? List.of(
                            latest,
                            Op.setData(
                                    lock.path(),
                                    LockNodeData.of(lock.contender(), this).toBytes(),
                                    -1))
                    : List.of(latest);
        });
    }
}
