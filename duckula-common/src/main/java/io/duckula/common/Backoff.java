package io.duckula.common;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * The pauses between attempts at something that keeps failing: each is twice the one before, up to a cap. One thread
 * pauses and resets; any thread may stop it.
 */
public final class Backoff {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(5);

    private final long firstNanos;
    private final long longestNanos;
    private final CountDownLatch stopped = new CountDownLatch(1);
    private long nextNanos;

    /** Pauses from 100 ms up to 5 s. */
    public Backoff() {
        this(FIRST_PAUSE, LONGEST_PAUSE);
    }

    public Backoff(Duration first, Duration longest) {
        firstNanos = first.toNanos();
        longestNanos = longest.toNanos();
        nextNanos = firstNanos;
    }

    /**
     * Waits before the next attempt.
     *
     * @return false, at once, if {@link #stop} was called or the thread is interrupted; the interrupt stays set
     */
    public boolean pause() {
        try {
            return !stopped.await(advance().toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    /** Asks at least once, and pauses between the tries. False if the limit has passed, or a pause was cut short. */
    public boolean await(BooleanSupplier condition, Duration limit) {
        long end = System.nanoTime() + limit.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - end > 0 || !pause()) {
                return false;
            }
        }
        return true;
    }

    /** Returns the length of the coming pause, and doubles the one after it; for callers that wait in their own way. */
    public Duration advance() {
        long nanos = nextNanos;
        nextNanos = Math.min(longestNanos, nanos * 2);
        return Duration.ofNanos(nanos);
    }

    /** Goes back to the shortest pause, after a success. It does not undo {@link #stop}. */
    public void reset() {
        nextNanos = firstNanos;
    }

    /** Ends the current pause and all later ones. */
    public void stop() {
        stopped.countDown();
    }
}
