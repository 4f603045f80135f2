package io.duckula.testkit;

import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.Options;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.receiver.Receiver;
import io.duckula.plugin.receiver.ReceiverPlugin;
import io.duckula.plugin.serializer.Message;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.SortedMap;

/** Treats a receiver as a job's pipeline does. */
final class Host implements AutoCloseable {
    private static final int BATCH_SIZE = 50;
    private static final long PAUSE_MILLIS = 100;

    private final Receiver receiver;
    private final boolean serializes;

    Host(ReceiverPlugin plugin, Options options) {
        this(plugin, options, new TestContext());
    }

    Host(ReceiverPlugin plugin, Options options, TestContext context) {
        receiver = plugin.open(options, context);
        serializes = plugin.payload() == ReceiverPlugin.Payload.MESSAGES;
    }

    void deliver(List<Change> changes) throws InterruptedException {
        deliver(changes, () -> {});
    }

    /** Returns when all is acknowledged. {@code midway} runs once, as the receiver reads the middle of a batch. */
    void deliver(List<Change> changes, Runnable midway) throws InterruptedException {
        List<Change> prepared = split(changes);
        long deadline = System.nanoTime() + TestBatch.PATIENCE.toNanos();
        int middle = Math.min(prepared.size() / 2 + BATCH_SIZE / 2, prepared.size() - 1);
        int next = 0;
        while (next < prepared.size()) {
            Deque<TestBatch> inFlight = new ArrayDeque<>();
            for (int start = next; start < prepared.size() && hasRoom(inFlight); start += BATCH_SIZE) {
                TestBatch batch = batch(prepared.subList(start, Math.min(start + BATCH_SIZE, prepared.size())));
                if (middle >= start && middle < start + batch.size()) {
                    batch.onRead(middle - start, midway);
                    middle = -1;
                }
                inFlight.add(batch.sendTo(receiver));
            }
            next += acknowledged(inFlight, deadline);
        }
        receiver.commit();
    }

    private boolean hasRoom(Deque<TestBatch> inFlight) {
        return inFlight.size() < Math.max(1, receiver.maxBatchesInFlight());
    }

    /** Waits for every report, and counts the changes before the first failure. */
    private static int acknowledged(Deque<TestBatch> inFlight, long deadline) throws InterruptedException {
        int count = 0;
        boolean failed = false;
        for (TestBatch batch : inFlight) {
            SortedMap<Integer, DuckulaException> failures = batch.failures();
            for (DuckulaException failure : failures.values()) {
                if (!(failure instanceof RetriableException) || System.nanoTime() - deadline > 0) {
                    throw new AssertionError("The receiver did not deliver a valid change", failure);
                }
            }
            if (!failed) {
                failed = !failures.isEmpty();
                count += failed ? failures.firstKey() : batch.size();
            }
        }
        if (failed) {
            Thread.sleep(PAUSE_MILLIS);
        }
        return count;
    }

    /** Sends the changes once, and returns the failures. */
    Collection<DuckulaException> attempt(List<Change> changes) throws InterruptedException {
        return batch(split(changes)).sendTo(receiver).failures().values();
    }

    void sendWithoutWaiting(List<Change> changes) {
        batch(split(changes)).sendTo(receiver);
    }

    private TestBatch batch(List<Change> changes) {
        TestBatch batch = new TestBatch();
        for (Change change : changes) {
            batch.add(change, serializes ? new Message[] {History.message(change)} : new Message[0]);
        }
        return batch;
    }

    private List<Change> split(List<Change> changes) {
        List<Change> split = new ArrayList<>();
        for (Change change : changes) {
            if (change.operation() == Operation.UPDATE && receiver.moves(change)) {
                split.add(Change.of(Operation.DELETE, change.before(), null, change.origin(), change.removalVersion()));
                split.add(change.with(Operation.INSERT, null, change.after()));
            } else {
                split.add(change);
            }
        }
        return split;
    }

    @Override
    public void close() {
        receiver.close();
    }
}
