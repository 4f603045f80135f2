package io.duckula.dump.verify;

import io.duckula.common.source.read.Lookup;
import io.duckula.common.source.read.MissingTableException;
import io.duckula.common.source.read.SnapshotReader;
import io.duckula.common.source.read.SnapshotRow;
import io.duckula.common.source.read.TableSelection;
import io.duckula.dump.chunk.Throttle;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.business.Transformer;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.change.TableCache;
import io.duckula.plugin.receiver.Comparison;
import io.duckula.plugin.receiver.Inspector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A {@link VerifyInput} with its connections open. Its methods retry during outages. One thread uses it. */
final class VerifySession implements AutoCloseable {
    private static final int KEYS_PER_LOOKUP = 200;

    /** Few, since the width of the rows is not known yet. */
    private static final int FIRST_KEYS = 8;

    private static final long LOOKUP_BYTES = 4 << 20;

    private final VerifyInput input;
    private final Inspector inspector;
    private final SnapshotReader reader;
    private final Transformer transformer;
    private final Throttle throttle;
    private final Map<List<Object>, Table> definitions = new HashMap<>();
    private final TableCache<Optional<String>> areas = new TableCache<>(this::findArea);
    private int keysPerLookup = FIRST_KEYS;

    VerifySession(VerifyInput input, Throttle throttle, PluginContext context) {
        this.input = input;
        this.inspector = input.inspector().get();
        this.reader = input.source().get();
        this.transformer = input.transformer().apply(context, inspector);
        this.throttle = throttle;
    }

    static <T> List<List<T>> batches(List<T> all) {
        List<List<T>> batches = new ArrayList<>();
        for (int from = 0; from < all.size(); from += KEYS_PER_LOOKUP) {
            batches.add(all.subList(from, Math.min(all.size(), from + KEYS_PER_LOOKUP)));
        }
        return batches;
    }

    String instance() {
        return input.instance();
    }

    Inspector inspector() {
        return inspector;
    }

    SnapshotReader reader() {
        return reader;
    }

    List<TableSelection> tables() {
        return retry(() -> input.tables().apply(reader));
    }

    /** The table as it was when it was first asked for; null if it has gone. */
    @Nullable
    Table describe(TableSelection table) {
        return definitions.computeIfAbsent(
                List.of(table.name(), table.request().rule().items()),
                unused -> unlessGone(() -> reader.describe(table.request())));
    }

    void forgetDefinitions() {
        definitions.clear();
    }

    /** Null if the target has no place for the table yet. */
    @Nullable
    String area(Table table) {
        return areas.get(table).orElse(null);
    }

    private Optional<String> findArea(Table table) {
        try {
            return Optional.of(retry(() -> inspector.area(table)));
        } catch (FatalException refused) {
            if (isEmpty(table)) {
                return Optional.empty();
            }
            throw refused;
        }
    }

    boolean isEmpty(Table table) {
        return retry(() -> inspector.areEmpty(List.of(table))).get(0);
    }

    /** How many rows as wide as the last may be looked up together. */
    int keysPerLookup() {
        return keysPerLookup;
    }

    /** The selected rows that have these keys; null if the table has gone. */
    @Nullable
    Lookup find(TableSelection table, List<? extends Row> keys) {
        Lookup lookup = unlessGone(() -> reader.find(table, keys));
        long widest = lookup == null
                ? 1
                : lookup.rows().stream()
                        .filter(Objects::nonNull)
                        .mapToLong(SnapshotRow::sizeBytes)
                        .max()
                        .orElse(1);
        keysPerLookup =
                (int) Math.max(1, Math.min(LOOKUP_BYTES / widest, Math.min(KEYS_PER_LOOKUP, 4L * keysPerLookup)));
        return lookup;
    }

    /** Each row after the filters and plugins; empty for one that they drop. */
    List<Optional<Change>> written(List<SnapshotRow> rows) {
        Origin origin = Origin.of(System.currentTimeMillis(), "", "");
        return rows.stream()
                .map(row -> Change.of(Operation.READ, null, row, origin, Change.NO_VERSION))
                .map(read -> retry(() -> written(read)))
                .toList();
    }

    private Optional<Change> written(Change read) {
        List<Change> output = new ArrayList<>(1);
        transformer.transform(read, output::add);
        return output.stream().findFirst();
    }

    /**
     * Where only some columns were read, the fields of the others do not count. A row that is held back counts as equal:
     * if it has an entry, that is an orphan.
     */
    List<Comparison> compare(TableSelection table, List<SnapshotRow> rows) {
        List<Optional<Change>> written = written(rows);
        List<Change> reads = written.stream().flatMap(Optional::stream).toList();
        Iterator<Comparison> found =
                (reads.isEmpty() ? List.<Comparison>of() : retry(() -> inspector.compare(reads))).iterator();
        boolean whole = table.request().columns().isEmpty();
        List<Comparison> results = new ArrayList<>();
        for (int i = 0; i < rows.size(); i++) {
            Comparison result =
                    written.get(i).isPresent() ? found.next() : Comparison.found(List.of(), Change.NO_VERSION);
            // Thousands of these are held, and must not keep their entries in the heap.
            results.add((whole ? result : within(rows.get(i).table(), result)).holding(Map::of));
        }
        return results;
    }

    private static Comparison within(Table table, Comparison result) {
        return result.result() == Comparison.Result.DIFFERENT
                ? Comparison.found(
                        result.fields().stream()
                                .filter(field -> table.indexOf(field) >= 0)
                                .toList(),
                        result.storedVersion())
                : result;
    }

    <T> T retry(Supplier<T> step) {
        List<T> result = new ArrayList<>(1);
        throttle.retry(() -> result.add(step.get()));
        return result.get(0);
    }

    private <T> @Nullable T unlessGone(Supplier<T> read) {
        try {
            return retry(read);
        } catch (MissingTableException gone) {
            return null;
        }
    }

    @Override
    public void close() {
        try (reader;
                transformer) {
            inspector.close();
        }
    }
}
