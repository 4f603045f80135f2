package io.duckula.dump.verify;

import io.duckula.common.mysql.read.Lookup;
import io.duckula.common.mysql.read.MissingTableException;
import io.duckula.common.mysql.read.SelectedRow;
import io.duckula.common.mysql.read.SourceReader;
import io.duckula.dump.chunk.Pacer;
import io.duckula.dump.chunk.TableSelection;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.business.Transformer;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.Comparison;
import io.duckula.plugin.receiver.Inspector;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A feed with its connections. Its methods ride out outages. One thread uses it. */
final class OpenFeed implements AutoCloseable {
    /** Few, since the width of the rows that are found is not known beforehand. */
    static final int KEYS_PER_LOOKUP = 200;

    private final Feed feed;
    private final Inspector inspector;
    private final SourceReader reader;
    private final Transformer transformer;
    private final Pacer pacer;

    OpenFeed(Feed feed, Pacer pacer, PluginContext context) {
        this.feed = feed;
        this.inspector = feed.inspector().get();
        this.reader = new SourceReader(feed.source());
        this.transformer = feed.transformer().apply(context, inspector);
        this.pacer = pacer;
    }

    static <T> List<List<T>> batches(List<T> all) {
        List<List<T>> batches = new ArrayList<>();
        for (int from = 0; from < all.size(); from += KEYS_PER_LOOKUP) {
            batches.add(all.subList(from, Math.min(all.size(), from + KEYS_PER_LOOKUP)));
        }
        return batches;
    }

    String instance() {
        return feed.instance();
    }

    Inspector inspector() {
        return inspector;
    }

    SourceReader reader() {
        return reader;
    }

    List<TableSelection> tables() {
        return persist(() -> feed.tables().apply(reader));
    }

    /** Null if the table has gone. */
    @Nullable
    Table describe(TableSelection table) {
        return unlessGone(() -> reader.describe(table.request()).table());
    }

    /** The selected rows that have these keys; null if the table has gone. */
    @Nullable
    Lookup find(TableSelection table, List<? extends Row> keys) {
        return unlessGone(() -> table.find(reader, keys));
    }

    /** What filters and plugins make of each row; empty for one that they hold back. */
    List<Optional<Change>> written(List<SelectedRow> rows) {
        Origin origin = Origin.of(System.currentTimeMillis(), "", "");
        return rows.stream()
                .map(row -> Change.of(Operation.READ, null, row, origin, Change.NO_VERSION))
                .map(read -> persist(() -> written(read)))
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
    List<Comparison> compare(TableSelection table, List<SelectedRow> rows) {
        List<Optional<Change>> written = written(rows);
        List<Change> reads = written.stream().flatMap(Optional::stream).toList();
        Iterator<Comparison> found =
                (reads.isEmpty() ? List.<Comparison>of() : persist(() -> inspector.compare(reads))).iterator();
        boolean whole = table.request().columns().isEmpty();
        List<Comparison> results = new ArrayList<>();
        for (int i = 0; i < rows.size(); i++) {
            Comparison result =
                    written.get(i).isPresent() ? found.next() : Comparison.found(List.of(), Change.NO_VERSION);
            results.add(whole ? result : within(rows.get(i).table(), result));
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

    <T> T persist(Supplier<T> step) {
        List<T> result = new ArrayList<>(1);
        pacer.persist(() -> result.add(step.get()));
        return result.get(0);
    }

    private <T> @Nullable T unlessGone(Supplier<T> read) {
        try {
            return persist(read);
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
