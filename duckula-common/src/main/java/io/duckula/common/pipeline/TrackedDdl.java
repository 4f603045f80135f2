package io.duckula.common.pipeline;

import io.duckula.plugin.change.SchemaChange;
import io.duckula.plugin.change.Table;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * DDL from a source that tracks the schema. It also tells where existing values went, which the host needs to keep them from
 * escaping their filters.
 *
 * @param before the table as it was before the statement; null if it did not exist or was not known
 * @param exchangedWith the table with which this one swapped rows, as in EXCHANGE PARTITION, whether that is captured or not
 * @param renamedColumns the new name of each column that the statement renamed, by its old name
 */
public record TrackedDdl(
        Kind kind,
        String sql,
        @Nullable Table renamedTo,
        @Nullable Table before,
        @Nullable Table exchangedWith,
        Map<String, String> renamedColumns)
        implements SchemaChange {
    public TrackedDdl {
        renamedColumns = Map.copyOf(renamedColumns);
    }
}
