package io.duckula.scheduler;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.function.LongSupplier;

/**
 * The control loop's only source of time.
 *
 * @param wall for schedules, and for times that are stored for the next leader
 * @param monotonic nanoseconds, for intervals within one process; setting the system's clock does not affect them
 */
record SchedulerClock(InstantSource wall, LongSupplier monotonic) {
    static final SchedulerClock SYSTEM = new SchedulerClock(Clock.systemUTC(), System::nanoTime);

    Instant instant() {
        return wall.instant();
    }

    long millis() {
        return wall.millis();
    }

    long nanoTime() {
        return monotonic.getAsLong();
    }

    Duration since(long nanoTime) {
        return Duration.ofNanos(nanoTime() - nanoTime);
    }
}
