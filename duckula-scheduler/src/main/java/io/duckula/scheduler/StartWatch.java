package io.duckula.scheduler;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Explains why a process that exists on its server is not at the job's lock. Only the scheduler's thread uses it. */
final class StartWatch {
    /** A start takes a few seconds, and pulling an image often a good many more. */
    private static final Duration PATIENCE = Duration.ofSeconds(45);

    private final SchedulerClock clock;
    private long awaySinceNanos;
    private long logReadAtNanos;
    private String log = "";
    private @Nullable String reason;

    StartWatch(SchedulerClock clock) {
        this.clock = clock;
        reset();
    }

    /** The process has just been launched, is at its lock, or is no longer wanted. */
    void reset() {
        awaySinceNanos = clock.nanoTime();
        logReadAtNanos = awaySinceNanos;
        log = "";
        reason = null;
    }

    /**
     * Notes that the process is not at the lock, and returns whether its log should be read now.
     *
     * @param obstacle what the server says of it
     * @param due false for a schedule that the server runs, whose process is not expected at any one moment
     */
    boolean away(String server, @Nullable String obstacle, boolean due) {
        boolean late = obstacle == null && due && clock.since(awaySinceNanos).compareTo(PATIENCE) > 0;
        if (late) {
            reason = "Its process on the server " + server + " has not reached its lock in ZooKeeper for over "
                    + PATIENCE.toSeconds() + " s." + (log.isEmpty() ? "" : JobPlacement.LOG_FOLLOWS + log);
        } else {
            reason = obstacle == null ? null : "It does not run on the server " + server + ". " + obstacle;
        }
        if (late && clock.since(logReadAtNanos).compareTo(PATIENCE) > 0) {
            logReadAtNanos = clock.nanoTime();
            return true;
        }
        return false;
    }

    void logRead(String end) {
        log = end;
    }

    /** Null while nothing is wrong, as far as is known. */
    @Nullable
    String reason() {
        return reason;
    }
}
