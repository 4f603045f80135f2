package io.duckula.common.pipeline;

import io.duckula.plugin.BadRowException;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.RetriableException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The attempts that were sent and are not yet acknowledged, oldest first. The acknowledged position advances here, on
 * whichever thread brings the report, and only over the unbroken run of delivered changes at the front.
 */
final class InFlightWindow<P> implements SendAttempt.Listener {
    private final InFlightBytes backlog;
    private final PipelineMetrics metrics;
    private final OutageListener outage;
    private final boolean parksBadRows;
    private final Runnable wakeSender;
    private final Deque<SendAttempt<P>> attempts = new ArrayDeque<>();
    private final Set<SendAttempt<?>> inFlight = Collections.newSetFromMap(new IdentityHashMap<>());
    private long bytes;
    private boolean troubled;
    private boolean retrying;
    private boolean progressed;
    private long progressedAtNanos;
    private volatile @Nullable P acknowledged;

    /** {@code wakeSender} rouses the pipeline's thread, should it be waiting for the source when a change fails. */
    InFlightWindow(
            InFlightBytes backlog,
            PipelineMetrics metrics,
            OutageListener outage,
            boolean parksBadRows,
            Runnable wakeSender) {
        this.backlog = backlog;
        this.metrics = metrics;
        this.outage = outage;
        this.parksBadRows = parksBadRows;
        this.wakeSender = wakeSender;
    }

    /** What the pipeline's thread must deal with before the window can move on. */
    sealed interface PendingFailure<P> {}

    /** A bad row before which everything is delivered. */
    record RejectedRow<P>(SendAttempt<P> attempt, int index) implements PendingFailure<P> {}

    /**
     * Changes to send again.
     *
     * @param progressed whether anything was delivered since the retry before
     * @param again the failed change and all later ones
     * @param needsPause true if only time can cure the failure, false if the changes are sent again to find a bad row
     */
    record Retry<P>(boolean progressed, List<SendAttempt<P>> again, boolean needsPause) implements PendingFailure<P> {}

    @Nullable
    P acknowledged() {
        return acknowledged;
    }

    /** For how long the receiver has left the oldest changes without any answer; zero if it owes none. */
    synchronized Duration silence() {
        return inFlight.isEmpty() || troubled ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - progressedAtNanos);
    }

    /** Registers an attempt that is about to be sent. One without changes needs no report. */
    synchronized void add(SendAttempt<P> attempt) {
        if (attempts.isEmpty()) {
            progressedAtNanos = System.nanoTime();
        }
        attempts.add(attempt);
        bytes += attempt.bytes();
        if (attempt.size() > 0) {
            inFlight.add(attempt);
        }
        advance();
    }

    @Override
    public synchronized void troubled(SendAttempt<?> attempt) {
        // Another thread may have completed the attempt since, and the retry may be under way.
        if (!troubled && inFlight.contains(attempt)) {
            troubled = true;
            wakeSender.run();
        }
    }

    @Override
    public synchronized void reported(SendAttempt<?> attempt) {
        if (attempt.hasFailures()) {
            troubled(attempt);
        }
        inFlight.remove(attempt);
        advance();
        notifyAll();
    }

    /**
     * Waits until fewer than {@code maxInFlight} attempts await reports and fewer than {@code maxBytes} are held, or until
     * there is a pending failure. A retry empties the window.
     *
     * @throws DuckulaException if the oldest undelivered change was refused for good, and is not to be parked
     */
    synchronized @Nullable PendingFailure<P> awaitBelow(int maxInFlight, long maxBytes) throws InterruptedException {
        while (troubled || inFlight.size() >= maxInFlight || bytes >= maxBytes) {
            SendAttempt<P> oldest = attempts.peek();
            if (oldest != null && !inFlight.contains(oldest)) {
                PendingFailure<P> pending = judge(oldest);
                if (pending != null) {
                    return pending;
                }
            }
            wait();
        }
        return null;
    }

    /** Moves on past a bad row that is now stored elsewhere. */
    synchronized void parked(RejectedRow<P> rejected) {
        rejected.attempt().parked(rejected.index());
        troubled = attempts.stream().anyMatch(SendAttempt::hasFailures);
        advance();
    }

    /** Null while changes cannot be sent again yet, because others await their reports. */
    private @Nullable PendingFailure<P> judge(SendAttempt<P> oldest) {
        int delivered = oldest.delivered();
        DuckulaException failure = oldest.failure(delivered);
        if (failure instanceof RetriableException retriable) {
            retrying = true;
            outage.retrying(retriable);
            return inFlight.isEmpty() ? goBack(delivered, oldest.again(delivered), true) : null;
        }
        if (oldest.refusals() == null && !(parksBadRows && failure instanceof BadRowException)) {
            metrics.delivered(oldest, delivered);
            throw PipelineFailures.stopAt(oldest.change(delivered), failure);
        }
        if (!oldest.failedWithOthers(delivered)) {
            return new RejectedRow<>(oldest, delivered);
        }
        return inFlight.isEmpty() ? goBack(delivered, oldest.halves(delivered), false) : null;
    }

    private Retry<P> goBack(int delivered, List<SendAttempt<P>> restOfOldest, boolean needsPause) {
        metrics.delivered(attempts.remove(), delivered);
        List<SendAttempt<P>> again = new ArrayList<>(restOfOldest);
        attempts.forEach(later -> again.addAll(later.again(0)));
        Retry<P> retry = new Retry<>(progressed || delivered > 0, again, needsPause);
        attempts.clear();
        bytes = 0;
        troubled = false;
        progressed = false;
        return retry;
    }

    private void advance() {
        for (SendAttempt<P> oldest = attempts.peek(); oldest != null; oldest = attempts.peek()) {
            int delivered = oldest.delivered();
            P position = oldest.positionWithin(delivered);
            if (position != null) {
                acknowledged = position;
            }
            if (delivered < oldest.size() || inFlight.contains(oldest)) {
                return;
            }
            attempts.remove();
            bytes -= oldest.bytes();
            metrics.delivered(oldest, delivered);
            backlog.release(oldest.bytes());
            oldest.settled();
            progressedAtNanos = System.nanoTime();
            progressed = true;
            if (retrying) {
                retrying = false;
                outage.recovered();
            }
        }
    }

    /** Takes in the reports on a batch that will never be complete, so that the last checkpoint repeats less. */
    synchronized void settle() {
        advance();
    }
}
