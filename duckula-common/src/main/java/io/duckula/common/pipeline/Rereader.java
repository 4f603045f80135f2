package io.duckula.common.pipeline;

import io.duckula.plugin.BadRowException;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.change.Change;
import java.util.List;

/** Replaces changes that {@linkplain Change#needsLookup() need a look-up} by what the source holds now. */
public interface Rereader extends AutoCloseable {
    /**
     * What to deliver in place of one change.
     *
     * @param bytes about how much memory that keeps alive
     */
    record Fresh(List<Change> changes, long bytes) {}

    /**
     * Looks the first changes up together: at least one, and as many more as suits it. The pipeline's thread calls it.
     *
     * @return a result for each of those, in order
     * @throws RetriableException to be called again after a pause
     * @throws BadRowException if the first change cannot be looked up
     */
    List<Fresh> reread(List<Change> stale);

    /** Called once the receiver is closed, and perhaps while {@link #reread} is blocked. */
    @Override
    default void close() {}
}
