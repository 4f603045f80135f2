package io.duckula.task.ddl;

import io.duckula.task.schema.ColumnSchema;
import org.jspecify.annotations.Nullable;

/**
 * A column of the table that a statement makes, with where it came from.
 *
 * @param old the column that it was; null for a new one
 * @param definition what the statement says of it; null if it is only carried over or renamed
 */
record ColumnSlot(
        ColumnSchema column,
        @Nullable ColumnSchema old,
        @Nullable ColumnDefinition definition) {
    /** The name by which the old table's indexes know it. A dropped and re-added column keeps its place in them. */
    String formerName() {
        return old != null ? old.name() : column.name();
    }

    ColumnSlot notNull() {
        return new ColumnSlot(column.withNullable(false), old, definition);
    }
}
