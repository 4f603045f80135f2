package io.duckula.engine;

import static java.util.Objects.requireNonNull;

import io.duckula.common.deadletter.DeadLetter;
import io.duckula.common.deadletter.DeadLetters;
import io.duckula.common.job.Source;
import io.duckula.common.pipeline.BadRows;
import io.duckula.common.pipeline.ChangeSink;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.change.Change;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Emits dead letters again, and removes each once the target has acknowledged it. A position is the number of dead letters
 * before it. It also receives the rows that are refused again, whose dead letters stay.
 */
final class DeadLetterSource implements Source<Integer>, BadRows {
    private static final int LETTER_BYTES = 64 << 10;

    private final DeadLetters letters;
    private final List<DeadLetters.Stored> stored;
    private final Function<DeadLetter, List<Change>> restorer;
    private final IdentityHashMap<Change, Integer> emitted = new IdentityHashMap<>();
    private final Map<Integer, String> refusals = new HashMap<>();
    private int settled;
    private volatile boolean stopped;

    /** {@code restorer} throws {@link BadRowException} for a letter that cannot be sent. */
    DeadLetterSource(
            DeadLetters letters, List<DeadLetters.Stored> stored, Function<DeadLetter, List<Change>> restorer) {
        this.letters = letters;
        this.stored = stored;
        this.restorer = restorer;
    }

    @Override
    public void prepare() {}

    @Override
    public void run(ChangeSink<Integer> sink) {
        for (int index = 0; index < stored.size() && !stopped; index++) {
            restore(index).forEach(change -> sink.emit(change, LETTER_BYTES));
            sink.reached(index + 1);
        }
    }

    private synchronized List<Change> restore(int index) {
        try {
            List<Change> changes = restorer.apply(stored.get(index).letter());
            changes.forEach(change -> emitted.put(change, index));
            return changes;
        } catch (BadRowException reason) {
            refusals.put(index, reason.describe());
            return List.of();
        }
    }

    @Override
    public synchronized void park(Change change, BadRowException reason) {
        refusals.put(requireNonNull(emitted.get(change)), reason.describe());
    }

    @Override
    public synchronized void checkpoint(Integer acknowledged) {
        for (; settled < acknowledged; settled++) {
            if (!refusals.containsKey(settled) && !letters.remove(stored.get(settled))) {
                refusals.put(settled, "The job parked it again meanwhile.");
            }
        }
    }

    /** What became of each letter so far. */
    synchronized List<DeadLetterReplay.Outcome> outcomes() {
        return IntStream.range(0, stored.size())
                .mapToObj(index -> new DeadLetterReplay.Outcome(
                        stored.get(index).letter(),
                        index < settled ? refusals.get(index) : "The replay ended before it was acknowledged."))
                .toList();
    }

    @Override
    public void stop() {
        stopped = true;
    }

    @Override
    public Progress progress(@Nullable Integer acknowledged) {
        return new Progress(null, null);
    }

    @Override
    public void close() {}
}
