package io.duckula.common.pipeline;

/**
 * The pipeline's permission to send. A job that runs under a lock is given it for a limited time only, so that a process
 * that was frozen does not send on waking, before it has learnt that the lock is gone. Safe from any thread.
 */
public final class SendPermit {
    private boolean unlimited;
    private long closesAtNanos = System.nanoTime();

    private SendPermit(boolean unlimited) {
        this.unlimited = unlimited;
    }

    public static SendPermit open() {
        return new SendPermit(true);
    }

    public static SendPermit closed() {
        return new SendPermit(false);
    }

    /** Allows sending until {@link System#nanoTime} reaches the given value. */
    public synchronized void openUntil(long nanoTime) {
        unlimited = false;
        closesAtNanos = nanoTime;
        notifyAll();
    }

    /** Holds back every batch that has not yet been handed to the receiver. */
    public void close() {
        openUntil(System.nanoTime());
    }

    synchronized void pass() throws InterruptedException {
        while (!unlimited && System.nanoTime() - closesAtNanos >= 0) {
            wait();
        }
    }
}
