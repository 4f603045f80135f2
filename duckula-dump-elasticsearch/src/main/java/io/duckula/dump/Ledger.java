package io.duckula.dump;

import io.duckula.dump.chunk.Piece;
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
 * Knows which pieces are safe in the target, and so from where a dump may resume. A piece is safe once it is acknowledged
 * young. One that is acknowledged old may have brought a deleted row back, and holds the progress until it was read again.
 * So does one that has waited through an outage of the target, since a restart makes that forget its deletes early.
 * Safe from any thread.
 */
final class Ledger {
    /** A progress, numbered in the order reached. */
    private record Stage(long number, DumpProgress progress) {}

    /**
     * A piece that was emitted.
     *
     * @param before the progress from which its rows would be read again
     * @param corrects whether it corrects an earlier piece
     */
    private record Entry(long mark, Piece piece, Stage before, boolean corrects) {}

    private final @Nullable Duration tombstoneLifetime;
    private final Supplier<Instant> lastOutage;
    private final Clock clock;
    private final Deque<Entry> inFlight = new ArrayDeque<>();
    private final Deque<Entry> old = new ArrayDeque<>();
    private Stage latest;
    private long marks;

    Ledger(DumpProgress start, @Nullable Duration tombstoneLifetime, Supplier<Instant> lastOutage, Clock clock) {
        this.latest = new Stage(0, start);
        this.tombstoneLifetime = tombstoneLifetime;
        this.lastOutage = lastOutage;
        this.clock = clock;
    }

    /** Notes a piece whose rows were just emitted, and returns the mark to put after them. */
    synchronized long emitted(Piece piece) {
        inFlight.add(new Entry(++marks, piece, latest, false));
        return marks;
    }

    /** Notes that all up to a progress was emitted, and returns the mark to put there. */
    synchronized long reached(DumpProgress progress) {
        latest = new Stage(latest.number + 1, progress);
        return ++marks;
    }

    /** Judges the age of the pieces up to an acknowledged mark. */
    synchronized void acknowledged(@Nullable Long mark) {
        Instant now = clock.instant();
        while (mark != null && !inFlight.isEmpty() && inFlight.element().mark <= mark) {
            Entry entry = inFlight.remove();
            Instant readAt = entry.piece.readAt();
            if (tombstoneLifetime != null
                    && (!now.isBefore(readAt.plus(tombstoneLifetime)) || readAt.isBefore(lastOutage.get()))) {
                old.add(entry);
            }
        }
    }

    /** A piece that must be read again, or null. It stays until {@link #corrected}. */
    synchronized @Nullable Piece nextOld() {
        return old.isEmpty() ? null : old.element().piece;
    }

    /**
     * Replaces {@link #nextOld} by the corrections that were just emitted for it, which are judged in their turn. Returns
     * the mark to put after them.
     */
    synchronized long corrected(List<Piece> corrections) {
        Stage before = old.remove().before;
        marks++;
        corrections.forEach(piece -> inFlight.add(new Entry(marks, piece, before, true)));
        return marks;
    }

    /** Whether the target may hold a deleted row that only this process still knows of. */
    synchronized boolean isInDoubt() {
        return !old.isEmpty() || inFlight.stream().anyMatch(Entry::corrects);
    }

    synchronized boolean isSettled() {
        return inFlight.isEmpty() && old.isEmpty();
    }

    /** The latest progress before which every piece is safe. */
    synchronized DumpProgress safe() {
        return Stream.concat(inFlight.stream(), old.stream())
                .map(Entry::before)
                .min(Comparator.comparingLong(Stage::number))
                .orElse(latest)
                .progress;
    }
}
