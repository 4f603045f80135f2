package io.duckula.dump.chunk;

import io.duckula.common.Backoff;
import io.duckula.common.pipeline.OutageListener;
import io.duckula.plugin.RetriableException;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** The waits of a scan: for its rate limit, and for the end of an outage. One thread waits; any may stop it. */
public final class Throttle {
    private final OutageListener outages;
    private final long rowsPerSecond;
    private final CountDownLatch stopped = new CountDownLatch(1);
    private long dueNanos = System.nanoTime();

    public Throttle(OutageListener outages, long rowsPerSecond) {
        this.outages = outages;
        this.rowsPerSecond = rowsPerSecond;
    }

    /** Runs a step again and again while it fails retriably, and shows that as an outage. */
    public void retry(Runnable step) {
        Backoff backoff = new Backoff();
        for (boolean failed = false; ; failed = true) {
            try {
                step.run();
                if (failed) {
                    outages.recovered();
                }
                return;
            } catch (RetriableException outage) {
                pause(Duration.ZERO);
                outages.retrying(outage);
                pause(backoff.advance());
            }
        }
    }

    /** Waits as long as the rate limit asks for the rows before these. Time lost in a stall is not made up for. */
    void admit(int rows) {
        if (rowsPerSecond > 0) {
            long now = System.nanoTime();
            long wait = Math.max(0, dueNanos - now);
            dueNanos = now + wait + TimeUnit.SECONDS.toNanos(rows) / rowsPerSecond;
            pause(Duration.ofNanos(wait));
        }
    }

    /** Waits, or throws {@link CancellationException} once the scan is closed or the thread interrupted. */
    public void pause(Duration length) {
        try {
            if (!stopped.await(length.toNanos(), TimeUnit.NANOSECONDS)) {
                return;
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
        throw new CancellationException("The scan was stopped");
    }

    public void stop() {
        stopped.countDown();
    }
}
