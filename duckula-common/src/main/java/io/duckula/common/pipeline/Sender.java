package io.duckula.common.pipeline;

import io.duckula.common.Backoff;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.receiver.Receiver;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Hands batches to the receiver and owns the retries: after a retriable failure it lets every batch in flight end, pauses,
 * and sends the failed change and all later ones again. Only the pipeline's thread uses it.
 */
final class Sender<P> {
    private final Receiver receiver;
    private final @Nullable BadRows badRows;
    private final TableValidator validator;
    private final InFlightWindow<P> window;
    private final SendPermit permit;
    private final OutageListener outage;
    private final Backoff backoff;
    private final PipelineMetrics metrics;
    private final long windowBytes;
    private final int maxInFlight;
    private final Deque<SendAttempt<P>> unsent = new ArrayDeque<>();
    private boolean preparationIsRetrying;
    private boolean afterOutage;

    Sender(
            Route route,
            InFlightWindow<P> window,
            Pipeline.Surroundings surroundings,
            Backoff backoff,
            PipelineMetrics metrics,
            Limits limits) {
        this.receiver = route.receiver();
        this.badRows = route.badRows();
        this.validator = route.validator();
        this.window = window;
        this.permit = surroundings.permit();
        this.outage = surroundings.outage();
        this.backoff = backoff;
        this.metrics = metrics;
        this.windowBytes = limits.windowBytes();
        this.maxInFlight = Math.max(1, PluginCalls.call(receiver, receiver::maxBatchesInFlight));
    }

    /** Sends a batch once it is its turn, and returns without waiting for the reports. */
    void send(PreparedBatch<P> prepared) throws InterruptedException {
        unsent.add(new SendAttempt<>(prepared, 0, prepared.size(), window));
        sendUnsent();
    }

    /** Returns when the receiver can take another batch. */
    void awaitRoom() throws InterruptedException {
        while (!awaitBelow(maxInFlight, windowBytes)) {
            sendUnsent();
        }
    }

    /** Returns when everything that was sent is acknowledged. */
    void drain() throws InterruptedException {
        while (!awaitBelow(1, 1)) {
            sendUnsent();
        }
    }

    /** Shows that a change cannot be prepared for now, and pauses. Everything before it must be acknowledged. */
    void preparationFailed(RetriableException failure) throws InterruptedException {
        preparationIsRetrying = true;
        outage.retrying(failure);
        pause();
    }

    /** Ends the outage that {@link #preparationFailed} showed, if there is one. */
    void preparationWorks() {
        if (preparationIsRetrying) {
            preparationIsRetrying = false;
            backoff.reset();
            outage.recovered();
        }
    }

    /**
     * Parks a bad row if the job does that, and stops the job for any other failure. Everything before the change must be acknowledged.
     *
     * @param refusals decides in place of the job; null for a change of the stream
     */
    void refuse(Change change, DuckulaException failure, MergePiece.@Nullable Refusals refusals)
            throws InterruptedException {
        while (true) {
            try {
                if (refusals != null) {
                    refusals.refuse(change, failure);
                } else {
                    park(change, failure);
                }
                preparationWorks();
                return;
            } catch (RetriableException unreachable) {
                preparationFailed(unreachable);
            } catch (BadRowException notKept) {
                throw PipelineFailures.stopAt(change, notKept);
            }
        }
    }

    private void park(Change change, DuckulaException failure) {
        if (badRows == null || !(failure instanceof BadRowException badRow)) {
            throw PipelineFailures.stopAt(change, failure);
        }
        badRows.park(change, PipelineFailures.redacted(badRow, change));
        metrics.parked();
    }

    private void sendUnsent() throws InterruptedException {
        while (!unsent.isEmpty()) {
            if (awaitBelow(maxInFlight, windowBytes)) {
                dispatch(unsent.remove());
            }
        }
    }

    /** Returns false after a retry and its pause, with the changes to repeat at the front of {@link #unsent}. */
    private boolean awaitBelow(int batches, long bytes) throws InterruptedException {
        InFlightWindow.PendingFailure<P> pending = window.awaitBelow(batches, bytes);
        while (pending instanceof InFlightWindow.RejectedRow<P> rejected) {
            SendAttempt<P> attempt = rejected.attempt();
            int index = rejected.index();
            refuse(
                    attempt.cause(index),
                    PipelineFailures.withoutValues(attempt.failure(index), attempt.change(index)),
                    attempt.refusals());
            window.parked(rejected);
            pending = window.awaitBelow(batches, bytes);
        }
        if (!(pending instanceof InFlightWindow.Retry<P> retry)) {
            return true;
        }
        for (int index = retry.again().size() - 1; index >= 0; index--) {
            unsent.addFirst(retry.again().get(index));
        }
        if (retry.progressed()) {
            backoff.reset();
        }
        if (retry.needsPause()) {
            afterOutage = true;
            pause();
        }
        return false;
    }

    private void pause() throws InterruptedException {
        metrics.retried();
        if (!backoff.pause()) {
            throw new InterruptedException();
        }
    }

    private void dispatch(SendAttempt<P> attempt) throws InterruptedException {
        if (attempt.size() == 0) {
            window.add(attempt);
            return;
        }
        MergePiece.Refusals refusals = attempt.refusals();
        if (refusals != null && refusals.hasGivenUp()) {
            window.add(attempt);
            attempt.skip();
            return;
        }
        DuckulaException rejected = afterOutage ? judgeTarget() : null;
        permit.pass();
        window.add(attempt);
        if (rejected != null) {
            attempt.allFailed(rejected);
            return;
        }
        PluginCalls.enter(receiver);
        try {
            receiver.send(attempt);
        } catch (RuntimeException | LinkageError failure) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            attempt.allFailed(PipelineFailures.explain(failure));
        }
    }

    private @Nullable DuckulaException judgeTarget() {
        try {
            validator.beforeRetry();
            afterOutage = false;
            return null;
        } catch (DuckulaException rejected) {
            return rejected;
        }
    }
}
