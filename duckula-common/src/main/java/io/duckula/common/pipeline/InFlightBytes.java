package io.duckula.common.pipeline;

import com.lmax.disruptor.RingBuffer;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Counts the bytes between emit and acknowledgement, and is where the source's thread sleeps while they are too many or
 * the ring is full; the ring's own wait would spin. It also carries the pipeline's failure to that thread.
 */
final class InFlightBytes {
    private final RingBuffer<?> ring;
    private final long readAheadLimit;
    private long bytes;
    private long readAheadBytes;
    private boolean delivered;
    private volatile @Nullable RuntimeException failure;

    InFlightBytes(RingBuffer<?> ring, Limits limits) {
        this.ring = ring;
        this.readAheadLimit = limits.readAheadBytes();
    }

    synchronized long bytes() {
        return bytes;
    }

    synchronized void add(long addedBytes) {
        bytes += addedBytes;
    }

    synchronized void release(long releasedBytes) {
        bytes -= releasedBytes;
        notifyAll();
    }

    synchronized void slotFilled(long slotBytes) {
        bytes += slotBytes;
        readAheadBytes += slotBytes;
    }

    synchronized void slotFreed(long slotBytes) {
        readAheadBytes -= slotBytes;
        notifyAll();
    }

    /** Says that the last slot has been acknowledged. */
    synchronized void allDelivered() {
        delivered = true;
        notifyAll();
    }

    /** Makes every wait throw, now and later; returns false if there already was a failure. */
    synchronized boolean fail(RuntimeException cause) {
        if (failure != null) {
            return false;
        }
        failure = cause;
        notifyAll();
        return true;
    }

    boolean hasFailed() {
        return failure != null;
    }

    void throwIfFailed() {
        RuntimeException cause = failure;
        if (cause != null) {
            throw cause;
        }
    }

    /** Waits until a slot may be filled and no more than {@code maxBytes} are unacknowledged. */
    synchronized void awaitRoom(long maxBytes) {
        waitUntil(() -> bytes <= maxBytes && readAheadBytes <= readAheadLimit && ring.hasAvailableCapacity(1));
    }

    synchronized void awaitAllDelivered() {
        waitUntil(() -> delivered);
    }

    private void waitUntil(BooleanSupplier condition) {
        try {
            while (failure == null && !condition.getAsBoolean()) {
                wait();
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            fail(new CancellationException("The source's thread was interrupted"));
        }
        throwIfFailed();
    }
}
