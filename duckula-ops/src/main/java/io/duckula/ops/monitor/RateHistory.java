package io.duckula.ops.monitor;

import io.duckula.common.job.JobStatus;
import io.duckula.common.job.LocalStatus;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One job's rate and lag over the last quarter of an hour. Safe from any thread. */
public final class RateHistory {
    static final Duration STEP = Duration.ofSeconds(5);
    static final int MOST_SAMPLES = 180;

    private final Deque<Sample> samples = new ArrayDeque<>();
    private long changes;
    private int processes;
    private @Nullable Long pid;

    /** {@code rate} is in changes a second. A value is null if it was unknown, or the job was not running. */
    public record Sample(
            long atMillis, @Nullable Double rate, @Nullable Long lagMs) {}

    /** Takes a sample if one is due. */
    synchronized void record(long nowMillis, JobStatus status) {
        Sample last = samples.peekLast();
        if (last != null && Math.abs(nowMillis - last.atMillis) < STEP.toMillis()) {
            return;
        }
        long now = LocalStatus.changes(status.counts());
        Double rate = null;
        // Each process counts from zero, so the sum of several says nothing once one of them has gone.
        boolean goesOn = pid != null && pid.equals(status.pid()) && now >= changes;
        boolean isNew = status.processes().size() == 1 && !Objects.equals(pid, status.pid()) && processes <= 1;
        if (last != null && (goesOn || isNew) && nowMillis > last.atMillis) {
            rate = (now - (goesOn ? changes : 0)) * 1000.0 / (double) (nowMillis - last.atMillis);
        }
        processes = status.processes().size();
        changes = now;
        pid = status.pid();
        samples.addLast(new Sample(nowMillis, rate, status.lagMs()));
        if (samples.size() > MOST_SAMPLES) {
            samples.removeFirst();
        }
    }

    synchronized @Nullable Double rate() {
        return samples.isEmpty() ? null : samples.getLast().rate;
    }

    /** Oldest first. */
    public synchronized List<Sample> samples() {
        return List.copyOf(samples);
    }
}
