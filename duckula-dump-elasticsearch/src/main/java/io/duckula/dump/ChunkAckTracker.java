package io.duckula.dump;

import io.duckula.dump.chunk.RowBatch;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tracks which batches are safely in the target, and so from where a dump may resume. A batch is late if it is acknowledged
 * after the target may have forgotten a delete: later than the tombstones' lifetime, or after an outage, since a restart drops
 * them early. A late batch may have brought a deleted row back, so it holds the progress until its rows were read again. Safe
 * from any thread.
 */
final class ChunkAckTracker {
    /** A progress, numbered in the order reached. */
    private record Stage(long number, DumpProgress progress) {}

    /**
     * A batch that was emitted.
     *
     * @param before the progress from which its rows would be read again
     * @param corrects whether it corrects an earlier batch
     */
    private record Entry(long position, RowBatch batch, Stage before, boolean corrects) {}

    private final @Nullable Duration tombstoneLifetime;
    private final Supplier<Instant> lastOutage;
    private final Clock clock;
    private final Deque<Entry> inFlight = new ArrayDeque<>();
    private final Deque<Entry> old = new ArrayDeque<>();
    private Stage latest;
    private long positions;

    ChunkAckTracker(
            DumpProgress start, @Nullable Duration tombstoneLifetime, Supplier<Instant> lastOutage, Clock clock) {
        this.latest = new Stage(0, start);
        this.tombstoneLifetime = tombstoneLifetime;
        this.lastOutage = lastOutage;
        this.clock = clock;
    }

    /** Notes a batch whose rows were just emitted, and returns the position to put after them. */
    synchronized long emitted(RowBatch batch) {
        inFlight.add(new Entry(++positions, batch, latest, false));
        return positions;
    }

    /** Notes that all up to a progress was emitted, and returns the position to put there. */
    synchronized long reached(DumpProgress progress) {
        latest = new Stage(latest.number + 1, progress);
        return ++positions;
    }

    /** Judges the age of the batches up to an acknowledged position. */
    synchronized void acknowledged(@Nullable Long position) {
        Instant now = clock.instant();
        while (position != null && !inFlight.isEmpty() && inFlight.element().position <= position) {
            Entry entry = inFlight.remove();
            Instant readAt = entry.batch.readAt();
            if (tombstoneLifetime != null
                    && (!now.isBefore(readAt.plus(tombstoneLifetime)) || readAt.isBefore(lastOutage.get()))) {
                old.add(entry);
            }
        }
    }

    /** A batch that must be read again, or null. It stays until {@link #corrected}. */
    synchronized @Nullable RowBatch nextLate() {
        return old.isEmpty() ? null : old.element().batch;
    }

    /**
     * Replaces {@link #nextLate} by the corrections that were just emitted for it, which are judged in their turn. Returns
     * the position to put after them.
     */
    synchronized long corrected(List<RowBatch> corrections) {
        Stage before = old.remove().before;
        positions++;
        corrections.forEach(batch -> inFlight.add(new Entry(positions, batch, before, true)));
        return positions;
    }

    /** Whether the target may hold a deleted row that only this process still knows of. */
    synchronized boolean isInDoubt() {
        return !old.isEmpty() || inFlight.stream().anyMatch(Entry::corrects);
    }

    synchronized boolean isSettled() {
        return inFlight.isEmpty() && old.isEmpty();
    }

    /** The latest progress before which every batch is safe. */
    synchronized DumpProgress safe() {
        return Stream.concat(inFlight.stream(), old.stream())
                .map(Entry::before)
                .min(Comparator.comparingLong(Stage::number))
                .orElse(latest)
                .progress;
    }
}
