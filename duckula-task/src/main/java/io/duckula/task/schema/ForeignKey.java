package io.duckula.task.schema;

/**
 * A foreign key, seen from the child table.
 *
 * @param cascades whether a change of the parent changes the child's rows: CASCADE or SET NULL
 */
public record ForeignKey(String name, boolean cascades) {}
