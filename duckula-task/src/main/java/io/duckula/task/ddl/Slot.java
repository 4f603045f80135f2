package io.duckula.task.ddl;

import io.duckula.common.mysql.schema.ColumnSchema;
import org.jspecify.annotations.Nullable;

/**
 * A column of the table that a statement makes, with where it came from.
 *
 * @param old the column that it was; null for a new one
 * @param definition what the statement says of it; null if it is only carried over or renamed
 */
record Slot(
        ColumnSchema column,
        @Nullable ColumnSchema old,
        @Nullable ColumnDefinition definition) {
    /** The name by which the old table's indexes know it. A dropped and re-added column keeps its place in them. */
    String formerName() {
        return old != null ? old.name() : column.name();
    }

    Slot notNull() {
        return new Slot(column.withNullable(false), old, definition);
    }
}
