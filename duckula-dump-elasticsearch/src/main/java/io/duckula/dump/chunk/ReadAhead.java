package io.duckula.dump.chunk;

import com.lmax.disruptor.BlockingWaitStrategy;
import com.lmax.disruptor.EventHandler;
import com.lmax.disruptor.RingBuffer;
import com.lmax.disruptor.dsl.Disruptor;
import com.lmax.disruptor.dsl.ProducerType;
import io.duckula.common.DaemonThreads;
import io.duckula.common.source.read.Chunk;
import io.duckula.common.source.read.SnapshotReader;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads chunks in parallel on a Disruptor ring, and gives them back in order. One thread offers and takes. Each reader has
 * a thread and a connection, and takes the next chunk that no other has.
 *
 * <p>A reader gives up on a chunk that outgrows its room or fails in any way. The taker then reads it itself, so that
 * memory stays bounded and failures are handled in one place.
 */
final class ReadAhead implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ReadAhead.class);

    /** A chunk, and its rows: empty if the taker must read them. */
    record Job(Chunk chunk, CompletableFuture<Optional<List<RowBatch>>> outcome) {
        Optional<List<RowBatch>> await() {
            try {
                return outcome.get();
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
                throw new CancellationException("The scan was interrupted");
            } catch (ExecutionException impossible) {
                throw new IllegalStateException(impossible);
            }
        }
    }

    private final ScanLimits limits;
    private final List<SnapshotReader> readers;
    private final Disruptor<AtomicReference<@Nullable Job>> disruptor;
    private final RingBuffer<AtomicReference<@Nullable Job>> ring;
    private final Queue<Job> pending = new ConcurrentLinkedQueue<>();
    private volatile boolean closed;

    ReadAhead(SnapshotReader source, ScanLimits limits, String jobName) {
        this.limits = limits;
        this.readers = Stream.generate(source::sibling).limit(limits.readers()).toList();
        // The ring is far longer than what is in flight, so that a busy reader's sequence never holds the producer up.
        disruptor = new Disruptor<>(
                AtomicReference::new,
                limits.ringSlots() * 4,
                DaemonThreads.named(jobName + " reader"),
                ProducerType.SINGLE,
                new BlockingWaitStrategy());
        for (SnapshotReader reader : readers) {
            EventHandler<AtomicReference<@Nullable Job>> handler =
                    (slot, sequence, endOfBatch) -> claim(slot.getAndSet(null), reader);
            disruptor.handleEventsWith(handler);
        }
        ring = disruptor.start();
    }

    boolean hasRoom() {
        return pending.size() < limits.ringSlots();
    }

    void offer(Chunk chunk) {
        Job job = new Job(chunk, new CompletableFuture<>());
        pending.add(job);
        if (closed
                || readers.isEmpty()
                || chunk.inOnePiece()
                || !ring.tryPublishEvent((slot, sequence) -> slot.set(job))) {
            job.outcome.complete(Optional.empty());
        }
    }

    /** The oldest chunk that was offered, or null. */
    @Nullable
    Job take() {
        return pending.poll();
    }

    private void claim(@Nullable Job job, SnapshotReader reader) {
        if (job == null) {
            return;
        }
        try {
            job.outcome.complete(load(job.chunk, reader));
        } catch (RuntimeException failure) {
            LOG.debug("Could not read ahead in {}", job.chunk.selection().name(), failure);
        } finally {
            job.outcome.complete(Optional.empty());
        }
    }

    private Optional<List<RowBatch>> load(Chunk chunk, SnapshotReader reader) {
        long room = limits.chunkBytes();
        RowBatchBuilder batch = new RowBatchBuilder(chunk.selection().request());
        return reader.read(chunk, room, (version, row) -> batch.add(version, row, room))
                ? Optional.of(batch.take())
                : Optional.empty();
    }

    /** Safe from any thread; it releases a taker that is waiting. */
    @Override
    public void close() {
        closed = true;
        disruptor.halt();
        readers.forEach(SnapshotReader::close);
        pending.forEach(job -> job.outcome.complete(Optional.empty()));
    }
}
