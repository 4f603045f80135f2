package io.duckula.dump;

import io.duckula.common.mysql.read.Lookup;
import io.duckula.common.mysql.read.SelectedRow;
import io.duckula.common.mysql.read.SourceReader;
import io.duckula.dump.chunk.Piece;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Row;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What must follow a piece that reached a versioned target late. By then the target may have forgotten a delete, and taken
 * the old row back. So keys that have gone are deleted, and rows that have changed are updated, which also removes one
 * that has moved from its old place.
 *
 * @param pieces what the changes were made of. A piece of deletes has no rows, since a late delete does no harm.
 */
record Correction(List<Change> changes, List<Piece> pieces) {
    private static final int KEYS_PER_LOOKUP = 500;

    static Correction of(Piece old, SourceReader reader) {
        Correction correction = new Correction(new ArrayList<>(), new ArrayList<>());
        List<SelectedRow> rows = old.rows();
        for (int from = 0; from < rows.size(); from += KEYS_PER_LOOKUP) {
            List<SelectedRow> batch = rows.subList(from, Math.min(rows.size(), from + KEYS_PER_LOOKUP));
            Instant readAt = Instant.now();
            Lookup lookup = reader.find(old.request(), batch);
            List<SelectedRow> written = correction.add(batch, lookup, Origin.of(readAt.toEpochMilli(), "", ""));
            correction.pieces.add(new Piece(old.request(), lookup.point(), readAt, written));
        }
        return correction;
    }

    /** Returns the rows that are written anew. */
    private List<SelectedRow> add(List<SelectedRow> delivered, Lookup lookup, Origin origin) {
        List<SelectedRow> written = new ArrayList<>();
        long version = lookup.version();
        for (int i = 0; i < delivered.size(); i++) {
            SelectedRow before = delivered.get(i);
            SelectedRow now = lookup.rows().get(i);
            if (now == null) {
                changes.add(Change.of(Operation.DELETE, before, null, origin, version));
            } else if (!now.table().columns().equals(before.table().columns())) {
                // An update's images must have the same columns.
                Change read = Change.of(Operation.READ, null, now, origin, version);
                changes.add(Change.of(Operation.DELETE, before, null, origin, read.removalVersion()));
                changes.add(read);
                written.add(now);
            } else if (differ(before, now)) {
                changes.add(Change.of(Operation.UPDATE, before, now, origin, version));
                written.add(now);
            }
        }
        return written;
    }

    private static boolean differ(Row before, Row now) {
        return IntStream.range(0, now.table().columns().size()).anyMatch(column -> !now.sameValue(column, before));
    }

    /** About the memory that one of the changes keeps alive. */
    static int sizeOf(Change change) {
        return Stream.of(change.before(), change.after())
                .mapToInt(row -> row instanceof SelectedRow selected ? selected.sizeBytes() : 0)
                .sum();
    }
}
