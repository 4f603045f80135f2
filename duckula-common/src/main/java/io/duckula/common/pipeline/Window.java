package io.duckula.common.pipeline;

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
    private final Runnable wakeSender;
    private final Deque<Attempt<M>> attempts = new ArrayDeque<>();
    private final Set<Attempt<?>> inFlight = Collections.newSetFromMap(new IdentityHashMap<>());
    private long bytes;
    private boolean troubled;
    private boolean retrying;
    private boolean progressed;
    private volatile @Nullable M acknowledged;

    /** {@code wakeSender} rouses the pipeline's thread, should it be waiting for the source when a change fails. */
    Window(Backlog backlog, PipelineMetrics metrics, OutageListener outage, Runnable wakeSender) {
        this.backlog = backlog;
        this.metrics = metrics;
        this.outage = outage;
        this.wakeSender = wakeSender;
    }

    /**
     * What to do about a failure that time may cure.
     *
     * @param progressed whether anything was delivered since the setback before
     * @param again the failed change and all later ones
     */
    record Setback<M>(boolean progressed, List<Attempt<M>> again) {}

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
     * there is a setback, which empties the window.
     *
     * @throws DuckulaException if the oldest undelivered change was refused for good
     */
    synchronized @Nullable Setback<M> awaitBelow(int maxInFlight, long maxBytes) throws InterruptedException {
        while (troubled || inFlight.size() >= maxInFlight || bytes >= maxBytes) {
            Attempt<M> oldest = attempts.peek();
            if (oldest != null && !inFlight.contains(oldest)) {
                int delivered = oldest.delivered();
                DuckulaException failure = oldest.failure(delivered);
                if (!(failure instanceof RetriableException retriable)) {
                    metrics.delivered(oldest, delivered);
                    throw Failures.stopAt(oldest.change(delivered), failure);
                }
                retrying = true;
                outage.retrying(retriable);
                if (inFlight.isEmpty()) {
                    return goBack(delivered);
                }
            }
            wait();
        }
        return null;
    }

    private Setback<M> goBack(int delivered) {
        Attempt<M> oldest = attempts.remove();
        metrics.delivered(oldest, delivered);
        List<Attempt<M>> again = new ArrayList<>(oldest.again(delivered));
        attempts.forEach(later -> again.addAll(later.again(0)));
        Setback<M> setback = new Setback<>(progressed || delivered > 0, again);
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
