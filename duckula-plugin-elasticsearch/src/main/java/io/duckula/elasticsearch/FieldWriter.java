package io.duckula.elasticsearch;

import io.duckula.plugin.ByteSink;
import io.duckula.plugin.change.Row;

/** Writes a column's value as the JSON that its field takes. */
interface FieldWriter {
    /** Returns false, having written anything, if the field is to be left out. */
    boolean write(Row row, int column, ByteSink sink);
}
