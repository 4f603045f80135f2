package io.duckula.common.job;

import com.codahale.metrics.MetricRegistry;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Publishes one run's status to ZooKeeper when it changes, and its metrics to the log. One thread at a time uses it. */
final class StatusReporter {
    private static final Logger LOG = LoggerFactory.getLogger(StatusReporter.class);
    private static final Duration LOG_PERIOD = Duration.ofMinutes(1);

    private final JobLock lock;
    private final MetricRegistry metrics;
    private @Nullable StoredStatus stored;
    private @Nullable String position;
    private Map<String, Long> loggedCounts = Map.of();
    private long loggedAtNanos = System.nanoTime();

    StatusReporter(JobLock lock, MetricRegistry metrics) {
        this.lock = lock;
        this.metrics = metrics;
    }

    /** Until the source knows its position, the one that was shown before stays, unless that may be another
     * process's. */
    synchronized void report(JobState state, Source.Progress progress, @Nullable JobError error) {
        if (progress.position() != null) {
            position = progress.position();
        } else if (position == null && !(state.isLive() && SharedLockDriver.isShared(lock.path()))) {
            position = StoredStatus.read(lock).position();
        }
        StoredStatus report = new StoredStatus(
                state,
                lock.path(),
                position,
                progress.lagMs(),
                LocalStatus.countsOf(metrics),
                error == null ? null : error.message(),
                error == null ? null : error.code(),
                progress.completion());
        if (!report.equals(stored)) {
            // Should the answer be lost, the write may have landed all the same.
            stored = null;
            report.write(lock);
            stored = report;
        }
        logIfDue(report);
    }

    /** An idle job logs nothing. */
    private void logIfDue(StoredStatus report) {
        long now = System.nanoTime();
        if (now - loggedAtNanos >= LOG_PERIOD.toNanos() && !report.counts().equals(loggedCounts)) {
            LOG.info(
                    "{} metrics: {}, lagMs={}, position={}",
                    lock.nodes().name(),
                    report.counts(),
                    report.lagMs(),
                    report.position());
            loggedCounts = report.counts();
            loggedAtNanos = now;
        }
    }
}
