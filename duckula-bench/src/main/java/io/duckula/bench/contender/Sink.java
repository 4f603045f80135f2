package io.duckula.bench.contender;

import io.duckula.bench.adapter.Assignment;
import io.duckula.bench.check.Format;
import io.duckula.bench.check.Replay;
import io.duckula.bench.check.Truth;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Holds the output of one run. While the run lasts it is only asked how much it has; it is read afterwards. */
public interface Sink extends AutoCloseable {
    /** Null unless it is one. */
    Assignment.@Nullable Topic topic();

    /** Points a contender's standard output where it belongs. */
    void connect(ProcessBuilder command);

    /** A number that is 0 at first, and grows whenever output arrives. */
    long progress() throws IOException;

    /** How often {@link #progress} can be asked for at next to no cost. */
    Duration shortestInterval();

    void replay(Replay replay) throws IOException;

    /** Fails unless it holds what the contender, which has ended, owed. */
    default void check(Contender contender, Truth truth) throws IOException {
        Format format = contender.format();
        if (format == null) {
            return;
        }
        try {
            Replay replay = new Replay(format);
            replay(replay);
            replay.requireEqualTo(truth);
        } catch (IOException e) {
            throw new IOException("The output of " + contender.name() + " is wrong. " + e.getMessage(), e);
        }
    }

    @Override
    void close() throws IOException;
}
