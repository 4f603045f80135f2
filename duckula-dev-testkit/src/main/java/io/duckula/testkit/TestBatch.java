package io.duckula.testkit;

import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.receiver.Batch;
import io.duckula.plugin.receiver.Receiver;
import io.duckula.plugin.serializer.Message;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** A batch for a receiver's own tests. Fill it, send it once, and ask for its failures. */
public final class TestBatch implements Batch {
    static final Duration PATIENCE = Duration.ofMinutes(3);

    private final List<Change> changes = new ArrayList<>();
    private final List<List<Message>> messages = new ArrayList<>();
    private final Map<Integer, Runnable> readHooks = new ConcurrentHashMap<>();
    private final Map<Integer, Optional<DuckulaException>> reports = new HashMap<>();

    /** Appends a change with its serialized form, if it has one. */
    public TestBatch add(Change change, Message... serialized) {
        changes.add(change);
        messages.add(List.of(serialized));
        return this;
    }

    void onRead(int index, Runnable hook) {
        readHooks.put(index, hook);
    }

    /** Sends this batch. As in a job, a {@link DuckulaException} from the receiver fails what is not yet reported. */
    public TestBatch sendTo(Receiver receiver) {
        try {
            receiver.send(this);
        } catch (DuckulaException failure) {
            allFailed(failure);
        }
        return this;
    }

    /** Waits until every change is reported, and returns the failures by index. */
    public synchronized SortedMap<Integer, DuckulaException> failures() throws InterruptedException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (reports.size() < size()) {
            long left = deadline - System.nanoTime();
            if (left <= 0) {
                throw new AssertionError("The receiver reported only " + reports.size() + " of " + size() + " changes");
            }
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
        SortedMap<Integer, DuckulaException> failures = new TreeMap<>();
        reports.forEach((index, report) -> report.ifPresent(failure -> failures.put(index, failure)));
        return failures;
    }

    @Override
    public int size() {
        return changes.size();
    }

    @Override
    public Change change(int index) {
        read(index);
        return changes.get(index);
    }

    @Override
    public List<Message> messages(int index) {
        read(index);
        return messages.get(index);
    }

    private void read(int index) {
        Runnable hook = readHooks.remove(index);
        if (hook != null) {
            hook.run();
        }
    }

    @Override
    public void durable(int index) {
        report(index, Optional.empty());
    }

    @Override
    public void superseded(int index) {
        report(index, Optional.empty());
    }

    @Override
    public void failed(int index, DuckulaException failure) {
        report(index, Optional.of(failure));
    }

    private synchronized void report(int index, Optional<DuckulaException> outcome) {
        reports.putIfAbsent(Objects.checkIndex(index, size()), outcome);
        notifyAll();
    }
}
