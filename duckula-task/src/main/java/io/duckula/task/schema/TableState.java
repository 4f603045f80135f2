package io.duckula.task.schema;

/** What is known of a table that exists, or may. */
public sealed interface TableState {
    /** The table exists and has this definition. */
    record Known(TableSchema schema) implements TableState {}

    /** The definition is unknown; {@code reason} is a clause that can follow "because". */
    record Unknown(String reason) implements TableState {}
}
