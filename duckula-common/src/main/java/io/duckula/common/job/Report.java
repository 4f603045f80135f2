package io.duckula.common.job;

import io.duckula.common.zk.StoredJson;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/**
 * What a job last said of itself in its status node. Where processes share a job, the node has the latest of their
 * reports.
 *
 * @param lockNode the writer's lock node; a live state holds only while that node holds the lock
 */
record Report(
        JobState state,
        String lockNode,
        @Nullable String position,
        @Nullable Long lagMs,
        Map<String, Long> counts,
        @Nullable String error,
        @Nullable String errorCode,
        @Nullable Completion completion) {
    /** Stands in for the report of a job that has never run. */
    static final Report NONE = new Report(JobState.STOPPED, "", null, null, Map.of(), null, null, null);

    private static final int LONGEST_ERROR = 8000;
    private static final StoredJson<Report> STORED = new StoredJson<>(Report.class, 1);

    Report {
        error = error == null ? null : Texts.shorten(error, LONGEST_ERROR);
    }

    static Report read(byte @Nullable [] data, JobNodes nodes) {
        return data == null ? NONE : STORED.read(data, "the status of " + nodes.name());
    }

    /** What the live reports of a job's processes, of which there is at least one, say together: the worst, or the sum. */
    static Report sum(List<Report> reports) {
        Report worst = Collections.max(
                reports,
                Comparator.comparing(report -> List.of(JobState.STARTING, JobState.RUNNING, JobState.RETRYING)
                        .indexOf(report.state)));
        Map<String, Long> counts = new TreeMap<>();
        reports.forEach(report -> report.counts.forEach((name, count) -> counts.merge(name, count, Long::sum)));
        String position = reports.stream()
                .map(Report::position)
                .filter(part -> part != null && !part.isEmpty())
                .reduce((left, right) -> left + "," + right)
                .orElse(null);
        Long lagMs = reports.stream()
                .map(Report::lagMs)
                .filter(Objects::nonNull)
                .max(Long::compare)
                .orElse(null);
        return new Report(
                worst.state, worst.lockNode, position, lagMs, counts, worst.error, worst.errorCode, worst.completion);
    }

    /** This report for a job that has no process. */
    Report atRest(
            JobState newState, @Nullable String newPosition, @Nullable String newError, @Nullable String newCode) {
        return new Report(newState, lockNode, newPosition, null, counts, newError, newCode, completion);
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
        lock.write("store the status of " + nodes.name(), zooKeeper -> {
            Op latest = Nodes.put(zooKeeper, nodes.status(), data);
            return SharedLockDriver.isShared(lock.path())
                    ? List.of(
                            latest,
                            Op.setData(
                                    lock.path(),
                                    Member.of(lock.contender(), this).toBytes(),
                                    -1))
                    : List.of(latest);
        });
    }
}
