package io.duckula.dump.verify;

import io.duckula.common.source.catalog.TableName;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.Inspector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the orphans of one area: entries that have no row in the source. An entry counts only if it is still there, unchanged,
 * after the running jobs have delivered all that was committed when its row was looked up.
 */
final class OrphanDetector {
    private static final int MAX_SUSPECTS = 20_000;
    private static final int ROUNDS = 8;

    private final VerifySession input;
    private final Table table;
    private final Areas areas;
    private final Verification.Plan plan;
    private final @Nullable OrphanRemover remover;
    private final VerifyCounter counter;
    private final List<Inspector.Entry> suspects = new ArrayList<>();
    private long kept;
    private long unknown;

    /** {@code table} is any of the area. */
    OrphanDetector(
            VerifySession input,
            Table table,
            Areas areas,
            Verification.Plan plan,
            @Nullable OrphanRemover remover,
            VerifyCounter counter) {
        this.input = input;
        this.table = table;
        this.areas = areas;
        this.plan = plan;
        this.remover = remover;
        this.counter = counter;
    }

    /** A scan that fails starts over, since a target cannot say where it had come to.
     *
     * @param compared null unless the area's rows have just been compared
     */
    void run(Owners owners, @Nullable OwnedEntries compared, boolean exact, Verification.Listener listener) {
        Area area = owners.area();
        OrphanRemover deleting =
                remover != null && plan.unknownWriter() == null && remover.mayDelete(area) ? remover : null;
        boolean mayClash = exact && counter.hasChangedRows() && owners.hasSeveralTables();
        OwnedEntries known = compared != null && !mayClash && subtractAll(compared, listener) ? compared : null;
        if (known == null || known.hasDoubts()) {
            input.retry(() -> {
                suspects.clear();
                input.inspector().scan(table, page -> {
                    owners.unowned(page.stream()
                                    .filter(entry -> known == null || known.isInDoubt(entry.label()))
                                    .toList())
                            .forEach(unowned -> suspects.add(unowned.entry()));
                    if (mayClash) {
                        findClashes(owners, page);
                    }
                    if (suspects.size() >= MAX_SUSPECTS) {
                        settle(area, deleting, exact);
                    }
                    count(known == null ? page.size() : 0, listener);
                });
                return area;
            });
        }
        settle(area, deleting, exact);
        if (remover != null) {
            remover.scanned(area, kept, unknown);
        }
    }

    /** Repairing either row of a clash spoils the other. A row that moves between two tables can be seen in both, so each is asked twice. */
    private void findClashes(Owners owners, List<Inspector.Entry> page) {
        Set<String> suspected = owners.contested(page).keySet();
        owners.contested(page.stream()
                        .filter(entry -> suspected.contains(entry.label()))
                        .toList())
                .forEach((entry, tables) -> counter.found(new Difference(
                        Difference.Kind.UNDECIDED,
                        entry,
                        "each of " + tables + " has a row with this key, so they overwrite each other")));
    }

    private void settle(Area area, @Nullable OrphanRemover deleting, boolean exact) {
        List<Inspector.Entry> open = List.copyOf(suspects);
        suspects.clear();
        if (deleting != null && !exact) {
            OrphanRemover.Outcome outcome = deleting.remove(area, open);
            counter.removedUnseen(outcome.removed());
            unknown += outcome.unknown();
            return;
        }
        List<Inspector.Entry> orphans = prove(area, open);
        if (deleting != null) {
            deleting.remove(area, orphans);
            counter.repaired(orphans.size());
        } else {
            kept += orphans.size();
        }
    }

    /** Counts the entries that stay without a row, and returns those for which every possible owner was asked. */
    private List<Inspector.Entry> prove(Area area, List<Inspector.Entry> entries) {
        List<Inspector.Entry> orphans = new ArrayList<>();
        List<Inspector.Entry> open = entries;
        Map<String, Integer> untouchedRounds = new HashMap<>();
        for (int round = 1; !open.isEmpty(); round++) {
            boolean caughtUp = plan.writers().catchUp();
            List<Inspector.Entry> stored = refresh(open, untouchedRounds);
            // The tables are listed anew, since one that was created during the scan owns entries too.
            List<Owners.Unowned> unowned =
                    stored.isEmpty() ? List.of() : areas.of(area).unowned(stored);
            open = new ArrayList<>();
            for (Owners.Unowned each : unowned) {
                // Without a version, an entry that was deleted and written again looks untouched.
                boolean proven = caughtUp
                        && untouchedRounds.getOrDefault(each.entry().label(), 0)
                                > (each.entry().version() == Change.NO_VERSION ? 1 : 0);
                if (!proven && caughtUp && round < ROUNDS) {
                    open.add(each.entry());
                } else if (conclude(each, proven, caughtUp)) {
                    orphans.add(each.entry());
                }
            }
        }
        return orphans;
    }

    private List<Inspector.Entry> refresh(List<Inspector.Entry> entries, Map<String, Integer> untouchedRounds) {
        Map<String, Long> versions = new HashMap<>();
        entries.forEach(entry -> versions.put(entry.label(), entry.version()));
        List<Inspector.Entry> stored = input.retry(() -> input.inspector().stillStored(table, entries));
        for (Inspector.Entry entry : stored) {
            if (Objects.equals(versions.get(entry.label()), entry.version())) {
                untouchedRounds.merge(entry.label(), 1, Integer::sum);
            } else {
                untouchedRounds.remove(entry.label());
            }
        }
        return stored;
    }

    /** Counts an entry, and says whether every possible owner was asked for it. */
    private boolean conclude(Owners.Unowned unowned, boolean proven, boolean caughtUp) {
        String label = unowned.entry().label();
        String unasked = unowned.keyKnown() ? plan.unknownWriter() : "its key cannot be told from the entry";
        if (unasked != null) {
            counter.found(new Difference(Difference.Kind.UNDECIDED, label, unasked));
            unknown++;
        } else if (proven) {
            counter.found(new Difference(
                    Difference.Kind.ORPHAN, label, unowned.misplaced() == null ? "" : "its row belongs elsewhere"));
        } else {
            String reason = caughtUp ? "the entry keeps changing" : "the writers are behind";
            counter.found(new Difference(Difference.Kind.UNDECIDED, label, reason));
        }
        return unasked == null;
    }

    /** False if the scan broke off, which leaves the sums useless. */
    private boolean subtractAll(OwnedEntries compared, Verification.Listener listener) {
        try {
            input.inspector().scan(table, page -> {
                page.forEach(entry -> compared.subtract(entry.label()));
                count(page.size(), listener);
            });
            return true;
        } catch (RetriableException outage) {
            return false;
        }
    }

    private void count(int entries, Verification.Listener listener) {
        counter.scanned(entries);
        listener.passed(TableName.of(table), entries);
    }
}
