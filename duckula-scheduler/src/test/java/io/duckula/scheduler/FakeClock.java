package io.duckula.scheduler;

import java.time.Duration;
import java.time.Instant;

/** Time that moves only when a test moves it. */
final class FakeClock {
    private Instant wall;

    /** The origin of monotonic time is arbitrary, so this one overflows during a test. */
    private long nanos = Long.MAX_VALUE - Duration.ofSeconds(15).toNanos();

    FakeClock(String start) {
        wall = Instant.parse(start);
    }

    SchedulerClock clock() {
        return new SchedulerClock(() -> wall, () -> nanos);
    }

    void advance(Duration time) {
        wall = wall.plus(time);
        nanos += time.toNanos();
    }

    /** Sets the system's clock, as an operator or NTP would, while no time passes. */
    void shiftWall(Duration offset) {
        wall = wall.plus(offset);
    }
}
