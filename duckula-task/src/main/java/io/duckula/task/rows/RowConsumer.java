package io.duckula.task.rows;

import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Row;
import org.jspecify.annotations.Nullable;

/** Takes the rows of an event, in order. */
@FunctionalInterface
public interface RowConsumer {
    /**
     * Takes one change. The rows stay valid for good and may be read on any thread.
     *
     * @param sizeBytes roughly the memory that the rows keep alive
     */
    void accept(Operation operation, @Nullable Row before, @Nullable Row after, int sizeBytes);
}
