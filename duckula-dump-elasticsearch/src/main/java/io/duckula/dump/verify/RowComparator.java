package io.duckula.dump.verify;

import static java.util.Objects.requireNonNull;

import io.duckula.common.source.catalog.TableName;
import io.duckula.common.source.read.Lookup;
import io.duckula.common.source.read.SnapshotRow;
import io.duckula.common.source.read.TableSelection;
import io.duckula.dump.chunk.RowBatch;
import io.duckula.dump.chunk.TableScan;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.receiver.Comparison;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows whose entries are missing or wrong. A difference counts only if it remains after the running jobs have
 * delivered all that was committed when the row was read, and the row has not changed meanwhile.
 */
final class RowComparator implements TableScan.Handler {
    private static final int MAX_SUSPECTS = 20_000;
    private static final long MAX_SUSPECT_BYTES = 8 << 20;
    private static final int ROUNDS = 8;

    /** A smaller table is looked up as quickly as it is scanned again. */
    private static final int FEWEST_REMEMBERED = 200;

    private static final int MOST_AREAS_REMEMBERED = 500;

    /**
     * A row that differed.
     *
     * @param version that of its read
     * @param confirmed whether it has already stayed the same, and different, for a round
     */
    private record Suspect(SnapshotRow row, long version, Comparison entry, boolean confirmed) {}

    private final VerifySession input;
    private final Map<TableName, TableSelection> tables;
    private final Writers writers;
    private final @Nullable RowRepairer repairer;
    private final VerifyCounter counter;
    private Map<TableSelection, List<Suspect>> suspects = new LinkedHashMap<>();
    private final Map<String, OwnedEntries> owned = new HashMap<>();
    private int heldRows;
    private long heldBytes;

    RowComparator(
            VerifySession input,
            List<TableSelection> tables,
            Writers writers,
            @Nullable RowRepairer repairer,
            VerifyCounter counter) {
        this.input = input;
        this.tables = tables.stream().collect(Collectors.toMap(TableSelection::name, table -> table));
        this.writers = writers;
        this.repairer = repairer;
        this.counter = counter;
    }

    @Override
    public void rows(RowBatch read) {
        TableSelection table = requireNonNull(tables.get(read.request().name()));
        List<Comparison> entries = input.compare(table, read.rows());
        counter.compared(entries.size());
        remember(read, entries);
        for (int i = 0; i < entries.size(); i++) {
            if (entries.get(i).result() != Comparison.Result.EQUAL) {
                SnapshotRow row = read.rows().get(i);
                hold(table, new Suspect(row, read.version(), entries.get(i), false));
                heldRows++;
                heldBytes += row.sizeBytes();
            }
        }
        if (heldRows >= MAX_SUSPECTS || heldBytes >= MAX_SUSPECT_BYTES) {
            settle();
        }
    }

    /** Decides on every suspect that is held. */
    void settle() {
        for (int round = 0; round < ROUNDS && !suspects.isEmpty(); round++) {
            if (!writers.catchUp()) {
                release((table, batch) -> giveUp(table, batch, "the writers are behind"));
            }
            release(this::judge);
        }
        release((table, batch) -> giveUp(table, batch, "the row keeps changing"));
        heldRows = 0;
        heldBytes = 0;
    }

    private void hold(TableSelection table, Suspect suspect) {
        suspects.computeIfAbsent(table, unused -> new ArrayList<>()).add(suspect);
    }

    private void release(BiConsumer<TableSelection, List<Suspect>> handler) {
        Map<TableSelection, List<Suspect>> taken = suspects;
        suspects = new LinkedHashMap<>();
        taken.forEach((table, all) -> VerifySession.batches(all).forEach(batch -> handler.accept(table, batch)));
    }

    private void judge(TableSelection table, List<Suspect> batch) {
        List<SnapshotRow> rows = batch.stream().map(Suspect::row).toList();
        List<Comparison> entries = input.compare(table, rows);
        Lookup lookup = input.find(table, rows);
        if (lookup == null) {
            return;
        }
        List<SnapshotRow> wrong = new ArrayList<>();
        for (int i = 0; i < batch.size(); i++) {
            Suspect suspect = batch.get(i);
            Comparison entry = entries.get(i);
            SnapshotRow now = lookup.rows().get(i);
            if (now == null || entry.result() == Comparison.Result.EQUAL || isRewritten(suspect, entry, lookup)) {
                continue;
            }
            boolean same = isSame(suspect.row, now);
            // A row may have changed and changed back, unless nothing at all was committed.
            if (same && (suspect.confirmed || lookup.version() == suspect.version)) {
                Difference.Kind kind =
                        entry.result() == Comparison.Result.MISSING ? Difference.Kind.MISSING : Difference.Kind.CHANGED;
                counter.found(Difference.of(kind, now, String.join(", ", entry.fields())));
                wrong.add(now);
            } else {
                hold(table, new Suspect(now, lookup.version(), entry, same));
            }
        }
        repair(table, wrong);
    }

    /** Whether a writer has just replaced the whole entry by a change that is later than the read. */
    private static boolean isRewritten(Suspect suspect, Comparison entry, Lookup now) {
        long stored = entry.storedVersion();
        return stored != suspect.entry.storedVersion() && stored > suspect.version && stored <= now.version();
    }

    private static boolean isSame(Row before, Row now) {
        List<Column> columns = now.table().columns();
        return columns.equals(before.table().columns())
                && IntStream.range(0, columns.size()).allMatch(column -> now.sameValue(column, before));
    }

    private void giveUp(TableSelection table, List<Suspect> batch, String reason) {
        batch.forEach(suspect -> counter.found(Difference.of(Difference.Kind.UNDECIDED, suspect.row, reason)));
        repair(table, batch.stream().map(Suspect::row).toList());
    }

    private void repair(TableSelection table, List<SnapshotRow> rows) {
        if (repairer != null) {
            counter.repaired(rows.size() - repairer.repair(table, rows));
        }
    }

    private void remember(RowBatch read, List<Comparison> entries) {
        String area = entries.stream().anyMatch(entry -> entry.entry() != null)
                ? input.area(read.rows().get(0).table())
                : null;
        if (area != null && entries.size() >= FEWEST_REMEMBERED && owned.size() < MOST_AREAS_REMEMBERED) {
            owned.computeIfAbsent(area, unused -> new OwnedEntries());
        }
        OwnedEntries known = owned.get(area);
        for (Comparison entry : entries) {
            if (known != null && entry.entry() != null && entry.result() == Comparison.Result.EQUAL) {
                known.add(entry.entry());
            }
        }
    }

    /** By area, some or all of the entries that were equal to their rows. */
    Map<String, OwnedEntries> owned() {
        return owned;
    }
}
