package io.duckula.common.pipeline;

import com.lmax.disruptor.AlertException;
import com.lmax.disruptor.RingBuffer;
import com.lmax.disruptor.Sequence;
import com.lmax.disruptor.SequenceBarrier;
import com.lmax.disruptor.TimeoutException;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.change.Change;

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
            slot.reset();
            consumed.set(sequence);
            backlog.slotFreed();
        }
    }

    private void take(Slot<M> slot, int entry) throws InterruptedException {
        Change change = slot.takeChange(entry);
        if (change != null) {
            prepare(change);
            preparer.moveTo(parcel, slot.bytes(entry));
        }
        M mark = slot.takeMark(entry);
        if (mark != null) {
            parcel.mark(mark);
        }
        parcel.carry(slot.bytes(entry));
    }

    private void prepare(Change change) throws InterruptedException {
        try {
            preparer.prepare(change);
        } catch (RuntimeException | LinkageError failure) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            deliverEarlierChanges();
            throw Failures.stopAt(change, Failures.explain(failure));
        }
        sender.preparationWorks();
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
