package io.duckula.task.ddl;

import io.duckula.task.schema.IndexSchema;
import io.duckula.task.schema.TableSchema;
import java.util.List;
import java.util.Objects;

/**
 * MySQL's generated invisible primary key. The server logs its creation in full, but then keeps its column first whatever
 * later statements say, as it does for any key that is declared in the same way.
 */
record GeneratedKey(TableSchema old, Clauses clauses, DdlSession session) {
    void keepFirst(List<ColumnSlot> slots, String engine) {
        if (!existed() || !(engine.isEmpty() || engine.equals(TableSchema.DEFAULT_ENGINE))) {
            return;
        }
        slots.stream()
                .filter(slot -> old.columns().get(0).equals(slot.old()))
                .findFirst()
                .ifPresent(slot -> {
                    slots.remove(slot);
                    slots.add(0, slot);
                });
    }

    /** The index, marked as implicit if it is such a key of a table with these columns. */
    IndexSchema mark(IndexSchema index, List<ColumnSlot> slots) {
        if (session.mariaDb()
                || session.serverVersion() < 80030
                || !index.looksGenerated(slots.stream().map(ColumnSlot::column).toList())) {
            return index;
        }
        ColumnDefinition definition = slots.get(0).definition();
        boolean generated = Objects.requireNonNullElse(
                clauses.generatedKeyInvisible,
                definition == null ? existed() : definition.invisible && definition.autoIncrement);
        return new IndexSchema(index.name(), index.kind(), index.parts(), generated);
    }

    private boolean existed() {
        return old.indexes().stream().anyMatch(index -> index.kind() == IndexSchema.Kind.PRIMARY && index.implicit());
    }
}
