package io.duckula.common.pipeline;

import com.lmax.disruptor.AlertException;
import com.lmax.disruptor.RingBuffer;
import com.lmax.disruptor.Sequence;
import com.lmax.disruptor.SequenceBarrier;
import com.lmax.disruptor.TimeoutException;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.change.Change;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * The work of the pipeline's thread: it takes slots from the ring, prepares their changes and sends them. A batch is
 * whatever has piled up by the time the receiver has room, so an idle pipeline adds no delay and a busy one sends large
 * batches.
 */
final class Pump<M> {
    private final RingBuffer<Slot<M>> ring;
    private final SequenceBarrier barrier;
    private final Sequence consumed = new Sequence();
    private final Backlog backlog;
    private final Sender<M> sender;
    private final Preparer preparer;
    private final Limits limits;
    private final @Nullable Rereader rereader;

    /** What was looked up for the entries that come next. */
    private final Deque<Rereader.Fresh> lookedUp = new ArrayDeque<>();

    private Parcel<M> parcel = new Parcel<>();
    private int nextEntry;
    private boolean ended;

    Pump(
            RingBuffer<Slot<M>> ring,
            SequenceBarrier barrier,
            Backlog backlog,
            Route route,
            Sender<M> sender,
            Limits limits) {
        this.ring = ring;
        this.barrier = barrier;
        this.backlog = backlog;
        this.sender = sender;
        this.limits = limits;
        this.rereader = route.rereader();
        this.preparer = new Preparer(route, this::pauseAfter);
        ring.addGatingSequences(consumed);
    }

    /** Returns once the last slot is acknowledged. */
    void run() throws InterruptedException, TimeoutException {
        while (!ended) {
            try {
                barrier.waitFor(consumed.get() + 1);
            } catch (AlertException changeFailed) {
                barrier.clearAlert();
                sender.awaitRoom();
                continue;
            }
            // The first filling overlaps with the receiver's work; the second adds what came meanwhile.
            fill();
            sender.awaitRoom();
            fill();
            send();
        }
        sender.drain();
        backlog.allDelivered();
    }

    private void fill() throws InterruptedException {
        long published = ring.getCursor();
        for (long sequence = consumed.get() + 1; sequence <= published; sequence++) {
            Slot<M> slot = ring.get(sequence);
            for (; nextEntry < slot.size(); nextEntry++) {
                if (parcel.isFull(limits)) {
                    return;
                }
                take(slot, nextEntry);
            }
            ended = slot.isLast();
            nextEntry = 0;
            long slotBytes = slot.bytes();
            slot.reset();
            consumed.set(sequence);
            backlog.slotFreed(slotBytes);
        }
    }

    private void take(Slot<M> slot, int entry) throws InterruptedException {
        Change change = slot.change(entry);
        if (change != null) {
            try {
                long lookedUpBytes = prepare(change, slot, entry);
                preparer.moveTo(parcel, change, slot.bytes(entry), lookedUpBytes);
                sender.preparationWorks();
            } catch (RuntimeException | LinkageError failure) {
                refuse(change, failure);
            }
            slot.dropChange(entry);
        }
        M mark = slot.takeMark(entry);
        if (mark != null) {
            parcel.mark(mark);
        }
        parcel.carry(slot.bytes(entry));
    }

    /** Returns the bytes that a look-up added. */
    private long prepare(Change change, Slot<M> slot, int entry) throws InterruptedException {
        if (rereader == null || !slot.isStale(entry)) {
            preparer.prepare(change);
            return 0;
        }
        while (lookedUp.isEmpty()) {
            try {
                lookedUp.addAll(rereader.reread(slot.staleFrom(entry)));
            } catch (RetriableException outage) {
                pauseAfter(outage);
            }
        }
        Rereader.Fresh fresh = lookedUp.remove();
        for (Change current : fresh.changes()) {
            preparer.prepare(current);
        }
        return fresh.bytes();
    }

    private void refuse(Change change, Throwable failure) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        deliverEarlierChanges();
        preparer.discard();
        sender.refuse(change, Failures.explain(failure));
    }

    /** Delivering the earlier changes first means that the receiver is never retrying at the same time. */
    private void pauseAfter(RetriableException outage) throws InterruptedException {
        deliverEarlierChanges();
        sender.preparationFailed(outage);
    }

    private void deliverEarlierChanges() throws InterruptedException {
        send();
        sender.drain();
    }

    private void send() throws InterruptedException {
        if (!parcel.isBlank()) {
            Parcel<M> ready = parcel;
            parcel = new Parcel<>();
            backlog.add(ready.addedBytes());
            sender.send(ready);
        }
    }
}
