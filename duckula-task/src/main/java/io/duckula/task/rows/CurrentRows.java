package io.duckula.task.rows;

import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Row;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reduces the changes of a system-versioned table to those of the rows that a query shows. MariaDB keeps history in
 * the same table: it logs an update with an insert of the old version, and a delete as an update of the row's end.
 *
 * @param rowEnd the TIMESTAMP(6) column, which holds the type's last value while a row is current
 */
record CurrentRows(int rowEnd, RowConsumer out) implements RowConsumer {
    /** The type's range grew with MariaDB 11.5. */
    private static final Set<Instant> ENDLESS =
            Set.of(Instant.ofEpochSecond(0x7FFF_FFFFL, 999_999_000), Instant.ofEpochSecond(0xFFFF_FFFFL, 999_999_000));

    @Override
    public void accept(Operation operation, @Nullable Row before, @Nullable Row after, int sizeBytes) {
        boolean wasCurrent = isCurrent(before);
        if (isCurrent(after)) {
            out.accept(wasCurrent ? Operation.UPDATE : Operation.INSERT, wasCurrent ? before : null, after, sizeBytes);
        } else if (wasCurrent) {
            out.accept(Operation.DELETE, before, null, sizeBytes);
        }
    }

    private boolean isCurrent(@Nullable Row row) {
        if (row == null) {
            return false;
        }
        if (!row.hasValue(rowEnd)) {
            throw MalformedEventException.invalid("row_end");
        }
        Instant end = row.instant(rowEnd);
        return end != null && ENDLESS.contains(end);
    }
}
