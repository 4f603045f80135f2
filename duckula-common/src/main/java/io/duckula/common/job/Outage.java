package io.duckula.common.job;

import io.duckula.common.pipeline.OutageListener;
import io.duckula.plugin.RetriableException;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The outage, if any, of one thing that a job depends on. It is logged when it begins, changes or ends. */
final class Outage implements OutageListener {
    private static final Logger LOG = LoggerFactory.getLogger(Outage.class);

    /** A message may differ at each attempt, by a port or a duration, say; that must not flood the log. */
    private static final Duration QUIET_PERIOD = Duration.ofMinutes(1);

    private final String jobName;
    private final String subject;
    private volatile @Nullable JobError current;
    private volatile Instant lastFailure = Instant.MIN;
    private String logged = "";
    private long loggedAtNanos;

    /** {@code subject} completes a sentence, as in "the source". */
    Outage(String jobName, String subject) {
        this.jobName = jobName;
        this.subject = subject;
    }

    @Override
    public synchronized void retrying(RetriableException outage) {
        String message = outage.describe();
        long now = System.nanoTime();
        if (current == null || (!message.equals(logged) && now - loggedAtNanos >= QUIET_PERIOD.toNanos())) {
            LOG.warn("{} is retrying. {}", jobName, message);
            logged = message;
            loggedAtNanos = now;
        }
        current = JobError.of(outage);
        lastFailure = Instant.now();
    }

    @Override
    public void recovered() {
        // Sources may call this for every event, so the usual case takes no lock.
        if (current != null) {
            synchronized (this) {
                if (current != null) {
                    current = null;
                    LOG.info("{} has stopped retrying: {} works again.", jobName, subject);
                }
            }
        }
    }

    Instant lastFailure() {
        return lastFailure;
    }

    @Nullable
    JobError error() {
        return current;
    }
}
