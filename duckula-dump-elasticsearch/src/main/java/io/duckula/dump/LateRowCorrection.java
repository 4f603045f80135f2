package io.duckula.dump;

import io.duckula.common.source.read.Lookup;
import io.duckula.common.source.read.SnapshotReader;
import io.duckula.common.source.read.SnapshotRow;
import io.duckula.common.source.read.TableSelection;
import io.duckula.dump.chunk.RowBatch;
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
 * The changes that correct a batch which reached a versioned target late. By then the target may have forgotten a delete, and
 * taken the old row back. So keys that have gone are deleted, and rows that have changed are updated, which also removes one
 * that has moved.
 *
 * @param batches what the changes were made of. A batch of deletes has no rows, since a late delete does no harm.
 */
record LateRowCorrection(List<Change> changes, List<RowBatch> batches) {
    private static final int KEYS_PER_LOOKUP = 500;

    static LateRowCorrection of(RowBatch old, SnapshotReader reader) {
        LateRowCorrection correction = new LateRowCorrection(new ArrayList<>(), new ArrayList<>());
        List<SnapshotRow> rows = old.rows();
        for (int from = 0; from < rows.size(); from += KEYS_PER_LOOKUP) {
            List<SnapshotRow> batch = rows.subList(from, Math.min(rows.size(), from + KEYS_PER_LOOKUP));
            Instant readAt = Instant.now();
            Lookup lookup = reader.find(TableSelection.allRows(old.request()), batch);
            List<SnapshotRow> written = correction.add(batch, lookup, Origin.of(readAt.toEpochMilli(), "", ""));
            correction.batches.add(new RowBatch(old.request(), lookup.version(), readAt, written));
        }
        return correction;
    }

    /** Returns the rows that are written anew. */
    private List<SnapshotRow> add(List<SnapshotRow> delivered, Lookup lookup, Origin origin) {
        List<SnapshotRow> written = new ArrayList<>();
        long version = lookup.version();
        for (int i = 0; i < delivered.size(); i++) {
            SnapshotRow before = delivered.get(i);
            SnapshotRow now = lookup.rows().get(i);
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
                .mapToInt(row -> row instanceof SnapshotRow selected ? selected.sizeBytes() : 0)
                .sum();
    }
}
