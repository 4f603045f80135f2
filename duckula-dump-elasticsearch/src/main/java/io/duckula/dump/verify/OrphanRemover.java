package io.duckula.dump.verify;

import static java.util.Objects.requireNonNull;

import io.duckula.common.source.read.Lookup;
import io.duckula.common.source.read.TableSelection;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.Inspector;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;

/**
 * The one place that deletes for drift. It lists the tables and looks each entry's key up again, and deletes those that are
 * absent and that the stream has not written since.
 *
 * @param table is any of the area
 */
record OrphanRemover(
        VerifySession input, Table table, Areas areas, Repairer repairer, RowRepairer rows, VerifyCounter counter) {
    /** The stream waits while one call deletes. */
    private static final int ENTRIES_PER_CALL = 1000;

    /** {@code unknown} counts the entries that stay because their keys cannot be told. */
    record Outcome(long removed, long unknown) {}

    boolean mayDelete(Area area) {
        return repairer.mayDelete(area);
    }

    void scanned(Area area, long orphans, long unknown) {
        repairer.scanned(area, orphans, unknown);
    }

    Outcome remove(Area area, List<Inspector.Entry> suspects) {
        Attempts attempts = new Attempts(suspects);
        while (!attempts.left.isEmpty()) {
            // A job that is paused reads no DROP, so it is given its time for that first.
            repairer.requireVisible(() -> areas.of(area).area());
            repairer.exclusively(area, () -> input.retry(() -> attempt(area, attempts)));
        }
        rewrite(attempts.misplaced);
        return new Outcome(attempts.removed.get(), attempts.unknown);
    }

    /** Returns false if what it has read is outdated. */
    private boolean attempt(Area area, Attempts attempts) {
        long low = input.reader().version();
        Owners owners = areas.of(area);
        if (!repairer.showsAll(owners.area())) {
            return false;
        }
        while (!attempts.left.isEmpty()) {
            List<Inspector.Entry> some = attempts.left.subList(0, Math.min(ENTRIES_PER_CALL, attempts.left.size()));
            List<Owners.Unowned> unowned = owners.unowned(some);
            List<Owners.Unowned> orphans =
                    unowned.stream().filter(Owners.Unowned::keyKnown).toList();
            orphans.stream().filter(orphan -> orphan.misplaced() != null).forEach(attempts.misplaced::add);
            if (owners.isOutdated()
                    || !repairer.whileCurrent(
                            low, overtaken -> attempts.removed.addAndGet(delete(orphans, overtaken, low)))) {
                areas.forgetDefinitions();
                return false;
            }
            attempts.unknown += unowned.size() - orphans.size();
            some.clear();
        }
        return true;
    }

    /** An entry was seen before its row was missed, so its own version, if higher, undoes nothing that came later. */
    private long delete(List<Owners.Unowned> orphans, Predicate<Row> overtaken, long low) {
        Map<Long, List<Inspector.Entry>> byVersion = new TreeMap<>();
        for (Owners.Unowned orphan : orphans) {
            Row key = input.inspector().keyOf(orphan.entry(), table);
            long stored = orphan.entry().version();
            long read = orphan.version() == Change.NO_VERSION ? low : orphan.version();
            if (key == null || !overtaken.test(key)) {
                byVersion
                        .computeIfAbsent(
                                stored == Change.NO_VERSION ? stored : Math.max(stored, read),
                                unused -> new ArrayList<>())
                        .add(orphan.entry());
            }
        }
        return byVersion.entrySet().stream()
                .mapToLong(group -> input.inspector().remove(group.getValue(), group.getKey()))
                .sum();
    }

    /** The place that was emptied may be the very one where the row belongs. */
    private void rewrite(List<Owners.Unowned> misplaced) {
        Map<TableSelection, List<Row>> byTable = new LinkedHashMap<>();
        misplaced.forEach(
                orphan -> byTable.computeIfAbsent(requireNonNull(orphan.misplaced()), unused -> new ArrayList<>())
                        .add(requireNonNull(orphan.row())));
        byTable.forEach((selection, keys) -> VerifySession.batches(keys).forEach(batch -> {
            Lookup lookup = input.find(selection, batch);
            if (lookup != null) {
                counter.repaired(-rows.repair(
                        selection,
                        lookup.rows().stream().filter(Objects::nonNull).toList()));
            }
        }));
    }

    /** What the attempts at one list of suspects have done between them. */
    private static final class Attempts {
        final List<Inspector.Entry> left;
        final List<Owners.Unowned> misplaced = new ArrayList<>();
        final AtomicLong removed = new AtomicLong();
        long unknown;

        Attempts(List<Inspector.Entry> suspects) {
            this.left = new ArrayList<>(suspects);
        }
    }
}
