package io.duckula.common.reread;

import static java.util.Objects.requireNonNull;

import io.duckula.common.pipeline.Rereader;
import io.duckula.common.source.read.Lookup;
import io.duckula.common.source.read.MissingTableException;
import io.duckula.common.source.read.SnapshotReader;
import io.duckula.common.source.read.SnapshotRow;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a stale change into a write of the row that the source holds now, or a delete if it holds none, under the version
 * of the read. Whatever order such changes come in, none can undo a later one.
 */
public final class CurrentRowReader implements Rereader {
    private static final int FIRST_BATCH = 8;
    private static final int LARGEST_BATCH = 512;
    private static final long BATCH_BYTES = 2 << 20;

    private final SnapshotReader reader;
    private final boolean keyed;
    private final boolean inOrder;
    private int batch = FIRST_BATCH;

    /**
     * Takes over the reader.
     *
     * @param keyed whether the target keeps an entry for each row, which may still lie wherever an image puts it
     * @param inOrder whether every later change of a row will follow. A row that is read can then go under its change's own version.
     */
    public CurrentRowReader(SnapshotReader reader, boolean keyed, boolean inOrder) {
        this.inOrder = inOrder;
        this.reader = reader;
        this.keyed = keyed;
    }

    @Override
    public List<Fresh> reread(List<Change> stale) {
        List<Change> changes = stale.subList(0, Math.min(batch, stale.size()));
        try {
            List<Fresh> results = lookUp(changes);
            long bytesEach = results.stream().mapToLong(Fresh::bytes).sum() / results.size();
            batch = (int)
                    Math.max(1, Math.min(BATCH_BYTES / Math.max(1, bytesEach), Math.min(LARGEST_BATCH, 2L * batch)));
            return results;
        } catch (BadRowException ofAnyOfThem) {
            if (changes.size() == 1
                    && ofAnyOfThem instanceof MissingTableException gone
                    && gone.isCertain()
                    && inOrder) {
                return List.of(new Fresh(List.of(), 0));
            }
            if (changes.size() == 1) {
                throw ofAnyOfThem;
            }
            batch = 1;
            return reread(stale);
        }
    }

    private List<Fresh> lookUp(List<Change> changes) {
        IdentityHashMap<Table, List<Row>> imagesByTable = new IdentityHashMap<>();
        for (Change change : changes) {
            imagesByTable
                    .computeIfAbsent(change.table(), table -> new ArrayList<>())
                    .addAll(images(change));
        }
        Set<String> transactions = changes.stream()
                .map(change -> change.version() == Change.NO_VERSION
                        ? ""
                        : change.origin().transactionId())
                .collect(Collectors.toSet());
        IdentityHashMap<Row, Found> found = new IdentityHashMap<>();
        imagesByTable.values().forEach(images -> {
            Lookup lookup = (inOrder ? reader.findAfter(transactions, images) : Optional.<Lookup>empty())
                    .orElseGet(() -> reader.find(images));
            for (int index = 0; index < images.size(); index++) {
                found.put(images.get(index), new Found(lookup, lookup.rows().get(index)));
            }
        });
        return changes.stream().map(change -> refresh(change, found)).toList();
    }

    /** The old image counts if the row has left its key, or if the target may keep the row under something else of it. */
    private List<Row> images(Change change) {
        Row before = change.before();
        Row after = change.after();
        if (before == null || after == null) {
            return List.of(change.row());
        }
        boolean sameKey = change.table().key().stream().allMatch(column -> before.sameValue(column, after));
        if (keyed
                && sameKey
                && !change.table().key().isEmpty()
                && IntStream.range(0, change.table().columns().size())
                        .allMatch(column -> !before.isPresent(column)
                                || change.table().key().contains(column))) {
            // An image with only the key stands for every place where the row may be.
            return List.of(before);
        }
        return keyed || !sameKey ? List.of(before, after) : List.of(after);
    }

    private Fresh refresh(Change stale, IdentityHashMap<Row, Found> found) {
        List<Change> changes = new ArrayList<>(2);
        Origin origin = new RereadOrigin(stale.origin(), stale.operation());
        long bytes = 0;
        for (Row image : images(stale)) {
            Found now = requireNonNull(found.get(image));
            SnapshotRow row = now.row();
            long version = now.lookup().version() == Change.NO_VERSION
                    ? stale.version()
                    : now.lookup().version();
            if (row == null) {
                changes.add(
                        Change.of(Operation.DELETE, project(image, now.lookup().table()), null, origin, version));
                continue;
            }
            bytes += row.sizeBytes();
            // As an update from the image, it has the pipeline remove the entry there if the row now lives elsewhere.
            changes.add(
                    keyed
                            ? Change.of(Operation.UPDATE, project(image, row.table()), row, origin, version)
                            : Change.of(
                                    stale.before() == null ? stale.operation() : Operation.UPDATE,
                                    null,
                                    row,
                                    origin,
                                    version));
        }
        return new Fresh(changes, bytes);
    }

    /** An image as a row of the table as it is now, matched by column names. */
    public static Row project(Row image, Table table) {
        @Nullable String[] values = new String[table.columns().size()];
        BitSet absent = new BitSet();
        for (int column = 0; column < values.length; column++) {
            int old = image.table().indexOf(table.columnName(column));
            absent.set(column, old < 0 || !image.isPresent(old));
            values[column] = old < 0 ? null : image.textOrNull(old);
        }
        return Row.of(table, values, absent);
    }

    @Override
    public void close() {
        reader.close();
    }

    /** The origin of a stale change, which also tells a filter what the source had done. */
    private record RereadOrigin(Origin stale, Operation replacedOperation) implements Origin {
        @Override
        public long commitTimeMillis() {
            return stale.commitTimeMillis();
        }

        @Override
        public String position() {
            return stale.position();
        }

        @Override
        public String transactionId() {
            return stale.transactionId();
        }

        @Override
        public @Nullable String attribute(String name) {
            return stale.attribute(name);
        }
    }

    private record Found(Lookup lookup, @Nullable SnapshotRow row) {}
}
