package io.duckula.dump.repair;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** The time and the waits of the thread that carries out requests. */
public interface Waiter extends InstantSource {
    /** Returns after at most this long, and sooner after a {@link #wake}. */
    void pause(Duration longest);

    /** Safe from any thread. */
    void wake();

    static Waiter real() {
        Semaphore wakeUps = new Semaphore(0);
        return new Waiter() {
            @Override
            public Instant instant() {
                return Instant.now();
            }

            @Override
            public void pause(Duration longest) {
                try {
                    if (wakeUps.tryAcquire(longest.toNanos(), TimeUnit.NANOSECONDS)) {
                        wakeUps.drainPermits();
                    }
                } catch (InterruptedException interrupted) {
                    Thread.currentThread().interrupt();
                    throw new CancellationException("The wait was interrupted");
                }
            }

            @Override
            public void wake() {
                wakeUps.release();
            }
        };
    }
}
