package io.duckula.common.pipeline;

import io.duckula.common.source.catalog.TableName;
import io.duckula.plugin.change.Row;
import org.jspecify.annotations.Nullable;

/** Says which entry of the target a row is written to. Only the pipeline's thread calls it. */
@FunctionalInterface
public interface TargetKeys {
    /**
     * A text that is equal for two rows, of whichever tables, if one replaces the other in the target; null if the row
     * replaces none.
     *
     * @throws RetriableException to be called again after a pause
     */
    @Nullable
    String of(Row row);

    /** Says that DDL has changed a table, so that its key may be another from now on. */
    default void forget(TableName table) {}
}
