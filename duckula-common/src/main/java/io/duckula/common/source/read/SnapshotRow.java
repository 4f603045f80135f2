package io.duckula.common.source.read;

import io.duckula.plugin.change.Row;

/** A row that was read from a table. Immutable. */
public interface SnapshotRow extends Row {
    /** About how much memory this row, and a change made of it, keep alive. */
    int sizeBytes();
}
