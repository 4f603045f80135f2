package io.duckula.common.pipeline;

import static java.util.Objects.requireNonNull;

import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.receiver.Batch;
import io.duckula.plugin.serializer.Message;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One sending of a stretch of a {@link PreparedBatch}, and the receiver's reports on it. A retry is a new attempt. */
final class SendAttempt<P> implements Batch {
    /** Told on the reporting thread, which holds no lock of the attempt's. */
    interface Listener {
        /** A change has failed; others may still await their reports. */
        void troubled(SendAttempt<?> attempt);

        /** Every change has its report. Called exactly once. */
        void reported(SendAttempt<?> attempt);
    }

    private enum Outcome {
        DURABLE,
        SUPERSEDED,
        PARKED,
        FAILED
    }

    private final PreparedBatch<P> prepared;
    private final int start;
    private final int size;
    private final Listener listener;
    private final @Nullable Outcome[] outcomes;
    private final Map<Integer, DuckulaException> failures = new HashMap<>();
    private final BitSet failedTogether = new BitSet();
    private int unreported;

    /** Covers the batch's changes from {@code start} up to, but not including, {@code end}. */
    SendAttempt(PreparedBatch<P> prepared, int start, int end, Listener listener) {
        this.prepared = prepared;
        this.start = start;
        this.size = end - start;
        this.listener = listener;
        this.outcomes = new Outcome[size];
        this.unreported = size;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public Change change(int index) {
        return prepared.change(start + Objects.checkIndex(index, size));
    }

    @Override
    public List<Message> messages(int index) {
        return prepared.messages(start + Objects.checkIndex(index, size));
    }

    @Override
    public void durable(int index) {
        report(index, index + 1, Outcome.DURABLE, null);
    }

    @Override
    public void superseded(int index) {
        report(index, index + 1, Outcome.SUPERSEDED, null);
    }

    @Override
    public void failed(int index, DuckulaException failure) {
        report(index, index + 1, Outcome.FAILED, requireNonNull(failure));
    }

    @Override
    public void allDurable() {
        report(0, size, Outcome.DURABLE, null);
    }

    @Override
    public void allFailed(DuckulaException failure) {
        report(0, size, Outcome.FAILED, requireNonNull(failure));
    }

    private void report(int from, int to, Outcome outcome, @Nullable DuckulaException failure) {
        boolean counted;
        boolean complete;
        synchronized (this) {
            int before = unreported;
            boolean together = to - from > 1 && unreported > 1;
            for (int index = from; index < to; index++) {
                if (outcomes[index] == null) {
                    outcomes[index] = outcome;
                    unreported--;
                    if (failure != null) {
                        failures.put(index, failure);
                        failedTogether.set(index, together);
                    }
                }
            }
            counted = unreported < before;
            complete = unreported == 0;
        }
        if (counted && complete) {
            listener.reported(this);
        } else if (counted && failure != null) {
            listener.troubled(this);
        }
    }

    /** The source's change that this one was made from. */
    Change cause(int index) {
        return prepared.cause(start + index);
    }

    MergePiece.@Nullable Refusals refusals() {
        return prepared.refusals();
    }

    /** Counts every change as dealt with, without sending it. */
    void skip() {
        report(0, size, Outcome.PARKED, null);
    }

    /** Says that this attempt and all before it are acknowledged. */
    void settled() {
        if (start + size == prepared.size()) {
            prepared.delivered();
        }
    }

    /** Whether the receiver failed several changes at once, without saying that this one is to blame. */
    synchronized boolean failedWithOthers(int index) {
        return failedTogether.get(index);
    }

    /** Counts a failed change as dealt with. */
    synchronized void parked(int index) {
        outcomes[index] = Outcome.PARKED;
        failures.remove(index);
    }

    /** Only for a change that {@link #delivered} has counted, whose outcome is final, so it takes no lock. */
    boolean isParked(int index) {
        return outcomes[index] == Outcome.PARKED;
    }

    synchronized boolean hasFailures() {
        return !failures.isEmpty();
    }

    /** How many changes are delivered or parked before the first that failed or has no report. */
    synchronized int delivered() {
        int count = 0;
        while (count < size && outcomes[count] != null && outcomes[count] != Outcome.FAILED) {
            count++;
        }
        return count;
    }

    synchronized int supersededAmong(int count) {
        int superseded = 0;
        for (int index = 0; index < count; index++) {
            superseded += outcomes[index] == Outcome.SUPERSEDED ? 1 : 0;
        }
        return superseded;
    }

    synchronized DuckulaException failure(int index) {
        return requireNonNull(failures.get(index));
    }

    /** The last position of the batch that holds once the first {@code count} changes of this attempt are delivered. */
    @Nullable
    P positionWithin(int count) {
        return prepared.positionWithin(start + count);
    }

    /** The batch's bytes if this attempt reaches its end, since only then can the batch be let go; otherwise 0. */
    long bytes() {
        return start + size == prepared.size() ? prepared.bytes() : 0;
    }

    /**
     * The attempts that send everything from {@code from} again. A change that was refused for good starts an attempt of
     * its own: a receiver that fails a whole batch along with it can then deliver what comes before, and the change is
     * judged anew with its predecessors in place.
     */
    synchronized List<SendAttempt<P>> again(int from) {
        int refused = failures.entrySet().stream()
                .filter(entry -> entry.getKey() > from && !(entry.getValue() instanceof RetriableException))
                .mapToInt(Map.Entry::getKey)
                .min()
                .orElse(size);
        SendAttempt<P> first = new SendAttempt<>(prepared, start + from, start + refused, listener);
        return refused == size
                ? List.of(first)
                : List.of(first, new SendAttempt<>(prepared, start + refused, start + size, listener));
    }

    /** The attempts that send the changes from {@code from}, of which there are several, again in two parts. */
    List<SendAttempt<P>> halves(int from) {
        int middle = start + (from + size) / 2;
        return List.of(
                new SendAttempt<>(prepared, start + from, middle, listener),
                new SendAttempt<>(prepared, middle, start + size, listener));
    }
}
