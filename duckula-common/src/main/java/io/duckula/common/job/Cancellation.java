package io.duckula.common.job;

import io.duckula.common.Backoff;
import io.duckula.plugin.RetriableException;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets any thread cut short the blocking steps of one worker thread. The worker is interrupted only inside such a step,
 * and never leaves it with the interrupt set, so its clean-up runs undisturbed.
 */
final class Cancellation {
    private @Nullable Thread worker;
    private boolean cancelled;

    /** Ends the current step and all later ones. */
    synchronized void cancel() {
        cancelled = true;
        if (worker != null) {
            worker.interrupt();
        }
    }

    /** Waits until the worker is outside any step. */
    synchronized void awaitIdle() {
        try {
            while (worker != null) {
                wait();
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /**
     * Runs a step.
     *
     * @throws CancellationException in place of whatever the step throws once it is cancelled or interrupted
     */
    <T extends @Nullable Object> T call(Supplier<T> step) {
        enter();
        try {
            return step.get();
        } catch (RuntimeException failure) {
            throw wasCutShort() ? new CancellationException() : failure;
        } finally {
            leave();
        }
    }

    /** Runs a step that has no result, as {@link #call} does. */
    void run(Runnable step) {
        call(() -> {
            step.run();
            return step;
        });
    }

    /** Runs a step as {@link #call} does, again and again while it fails retriably, and shows that as an outage. */
    <T extends @Nullable Object> T retry(Outage outage, Supplier<T> step) {
        Backoff backoff = new Backoff();
        while (true) {
            try {
                T result = call(step);
                outage.recovered();
                return result;
            } catch (RetriableException failure) {
                outage.retrying(failure);
            }
            if (!call(backoff::pause)) {
                throw new CancellationException();
            }
        }
    }

    private synchronized void enter() {
        if (cancelled) {
            throw new CancellationException();
        }
        worker = Thread.currentThread();
    }

    private synchronized boolean wasCutShort() {
        return cancelled || Thread.currentThread().isInterrupted();
    }

    private synchronized void leave() {
        worker = null;
        Thread.interrupted();
        notifyAll();
    }
}
