package io.duckula.common.pipeline;

import io.duckula.plugin.BadRowException;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.RetriableException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The attempts that were sent and are not yet acknowledged, oldest first. The acknowledged mark advances here, on
 * whichever thread brings the report, and only over the unbroken run of delivered changes at the front.
 */
final class Window<M> implements Attempt.Listener {
    private final Backlog backlog;
    private final PipelineMetrics metrics;
    private final OutageListener outage;
    private final boolean parksBadRows;
    private final Runnable wakeSender;
    private final Deque<Attempt<M>> attempts = new ArrayDeque<>();
    private final Set<Attempt<?>> inFlight = Collections.newSetFromMap(new IdentityHashMap<>());
    private long bytes;
    private boolean troubled;
    private boolean retrying;
    private boolean progressed;
    private volatile @Nullable M acknowledged;

    /** {@code wakeSender} rouses the pipeline's thread, should it be waiting for the source when a change fails. */
    Window(Backlog backlog, PipelineMetrics metrics, OutageListener outage, boolean parksBadRows, Runnable wakeSender) {
        this.backlog = backlog;
        this.metrics = metrics;
        this.outage = outage;
        this.parksBadRows = parksBadRows;
        this.wakeSender = wakeSender;
    }

    /** What the pipeline's thread must deal with before the window can move on. */
    sealed interface Obstacle<M> {}

    /** A bad row before which everything is delivered. */
    record Refusal<M>(Attempt<M> attempt, int index) implements Obstacle<M> {}

    /**
     * Changes to send again.
     *
     * @param progressed whether anything was delivered since the setback before
     * @param again the failed change and all later ones
     * @param needsPause true if only time can cure the failure, false if the changes are sent again to find a bad row
     */
    record Setback<M>(boolean progressed, List<Attempt<M>> again, boolean needsPause) implements Obstacle<M> {}

    @Nullable
    M acknowledged() {
        return acknowledged;
    }

    /** Registers an attempt that is about to be sent. One without changes needs no report. */
    synchronized void add(Attempt<M> attempt) {
        attempts.add(attempt);
        bytes += attempt.bytes();
        if (attempt.size() > 0) {
            inFlight.add(attempt);
        }
        advance();
    }

    @Override
    public synchronized void troubled(Attempt<?> attempt) {
        // Another thread may have completed the attempt since, and the retry may be under way.
        if (!troubled && inFlight.contains(attempt)) {
            troubled = true;
            wakeSender.run();
        }
    }

    @Override
    public synchronized void reported(Attempt<?> attempt) {
        if (attempt.hasFailures()) {
            troubled(attempt);
        }
        inFlight.remove(attempt);
        advance();
        notifyAll();
    }

    /**
     * Waits until fewer than {@code maxInFlight} attempts await reports and fewer than {@code maxBytes} are held, or until
     * there is an obstacle. A setback empties the window.
     *
     * @throws DuckulaException if the oldest undelivered change was refused for good, and is not to be parked
     */
    synchronized @Nullable Obstacle<M> awaitBelow(int maxInFlight, long maxBytes) throws InterruptedException {
        while (troubled || inFlight.size() >= maxInFlight || bytes >= maxBytes) {
            Attempt<M> oldest = attempts.peek();
            if (oldest != null && !inFlight.contains(oldest)) {
                Obstacle<M> obstacle = judge(oldest);
                if (obstacle != null) {
                    return obstacle;
                }
            }
            wait();
        }
        return null;
    }

    /** Moves on past a bad row that is now stored elsewhere. */
    synchronized void parked(Refusal<M> refusal) {
        refusal.attempt().parked(refusal.index());
        troubled = attempts.stream().anyMatch(Attempt::hasFailures);
        advance();
    }

    /** Null while changes cannot be sent again yet, because others await their reports. */
    private @Nullable Obstacle<M> judge(Attempt<M> oldest) {
        int delivered = oldest.delivered();
        DuckulaException failure = oldest.failure(delivered);
        if (failure instanceof RetriableException retriable) {
            retrying = true;
            outage.retrying(retriable);
            return inFlight.isEmpty() ? goBack(delivered, oldest.again(delivered), true) : null;
        }
        if (!parksBadRows || !(failure instanceof BadRowException)) {
            metrics.delivered(oldest, delivered);
            throw Failures.stopAt(oldest.change(delivered), failure);
        }
        if (!oldest.failedWithOthers(delivered)) {
            return new Refusal<>(oldest, delivered);
        }
        return inFlight.isEmpty() ? goBack(delivered, oldest.halves(delivered), false) : null;
    }

    private Setback<M> goBack(int delivered, List<Attempt<M>> restOfOldest, boolean needsPause) {
        metrics.delivered(attempts.remove(), delivered);
        List<Attempt<M>> again = new ArrayList<>(restOfOldest);
        attempts.forEach(later -> again.addAll(later.again(0)));
        Setback<M> setback = new Setback<>(progressed || delivered > 0, again, needsPause);
        attempts.clear();
        bytes = 0;
        troubled = false;
        progressed = false;
        return setback;
    }

    private void advance() {
        for (Attempt<M> oldest = attempts.peek(); oldest != null; oldest = attempts.peek()) {
            int delivered = oldest.delivered();
            M mark = oldest.markWithin(delivered);
            if (mark != null) {
                acknowledged = mark;
            }
            if (delivered < oldest.size() || inFlight.contains(oldest)) {
                return;
            }
            attempts.remove();
            bytes -= oldest.bytes();
            metrics.delivered(oldest, delivered);
            backlog.release(oldest.bytes());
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
