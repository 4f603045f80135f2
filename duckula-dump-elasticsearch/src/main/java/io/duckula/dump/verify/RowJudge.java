package io.duckula.dump.verify;

import static java.util.Objects.requireNonNull;

import io.duckula.common.mysql.read.Lookup;
import io.duckula.common.mysql.read.SelectedRow;
import io.duckula.common.mysql.schema.TableName;
import io.duckula.dump.chunk.Piece;
import io.duckula.dump.chunk.TableScan;
import io.duckula.dump.chunk.TableSelection;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.receiver.Comparison;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows whose entries are missing or wrong. A difference counts only if it is still there after the writers have
 * delivered all that the row's read could see, and the row has stayed the same meanwhile.
 */
final class RowJudge implements TableScan.Handler {
    private static final int MAX_SUSPECTS = 20_000;
    private static final long MAX_SUSPECT_BYTES = 8 << 20;
    private static final int ROUNDS = 8;

    /**
     * A row that differed.
     *
     * @param version that of its read
     * @param confirmed whether it has already stayed the same, and different, for a round
     */
    private record Suspect(SelectedRow row, long version, Comparison entry, boolean confirmed) {}

    private final OpenFeed feed;
    private final Map<TableName, TableSelection> tables;
    private final Writers writers;
    private final @Nullable Healer healer;
    private final Tally tally;
    private Map<TableSelection, List<Suspect>> suspects = new LinkedHashMap<>();
    private int heldRows;
    private long heldBytes;

    RowJudge(OpenFeed feed, List<TableSelection> tables, Writers writers, @Nullable Healer healer, Tally tally) {
        this.feed = feed;
        this.tables = tables.stream().collect(Collectors.toMap(TableSelection::name, table -> table));
        this.writers = writers;
        this.healer = healer;
        this.tally = tally;
    }

    @Override
    public void rows(Piece piece) {
        TableSelection table = requireNonNull(tables.get(piece.request().name()));
        List<Comparison> entries = feed.compare(table, piece.rows());
        tally.compared(entries.size());
        for (int i = 0; i < entries.size(); i++) {
            if (entries.get(i).result() != Comparison.Result.EQUAL) {
                SelectedRow row = piece.rows().get(i);
                hold(table, new Suspect(row, piece.point().version(), entries.get(i), false));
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
        taken.forEach((table, all) -> OpenFeed.batches(all).forEach(batch -> handler.accept(table, batch)));
    }

    private void judge(TableSelection table, List<Suspect> batch) {
        List<SelectedRow> rows = batch.stream().map(Suspect::row).toList();
        List<Comparison> entries = feed.compare(table, rows);
        Lookup lookup = feed.find(table, rows);
        if (lookup == null) {
            return;
        }
        List<SelectedRow> wrong = new ArrayList<>();
        for (int i = 0; i < batch.size(); i++) {
            Suspect suspect = batch.get(i);
            Comparison entry = entries.get(i);
            SelectedRow now = lookup.rows().get(i);
            if (now == null || entry.result() == Comparison.Result.EQUAL || isRewritten(suspect, entry, lookup)) {
                continue;
            }
            boolean same = isSame(suspect.row, now);
            // A row may have changed and changed back, unless nothing at all was committed.
            if (same && (suspect.confirmed || lookup.version() == suspect.version)) {
                Difference.Kind kind =
                        entry.result() == Comparison.Result.MISSING ? Difference.Kind.MISSING : Difference.Kind.CHANGED;
                tally.found(Difference.of(kind, now, String.join(", ", entry.fields())));
                wrong.add(now);
            } else {
                hold(table, new Suspect(now, lookup.version(), entry, same));
            }
        }
        heal(table, wrong);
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
        batch.forEach(suspect -> tally.found(Difference.of(Difference.Kind.UNDECIDED, suspect.row, reason)));
        heal(table, batch.stream().map(Suspect::row).toList());
    }

    private void heal(TableSelection table, List<SelectedRow> rows) {
        if (healer != null) {
            tally.healed(rows.size() - healer.heal(table, rows));
        }
    }
}
