package io.duckula.dump.verify;

import static java.util.Objects.requireNonNull;

import io.duckula.common.source.read.Lookup;
import io.duckula.common.source.read.TableSelection;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.Inspector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Supplier;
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
    private final Supplier<Owners> owners;
    private final Verification.Plan plan;
    private final @Nullable RowRepairer repairer;
    private final VerifyCounter counter;
    private final List<Inspector.Entry> suspects = new ArrayList<>();

    /** {@code table} is any of the area. */
    OrphanDetector(
            VerifySession input,
            Table table,
            Supplier<Owners> owners,
            Verification.Plan plan,
            @Nullable RowRepairer repairer,
            VerifyCounter counter) {
        this.input = input;
        this.table = table;
        this.owners = owners;
        this.plan = plan;
        this.repairer = repairer;
        this.counter = counter;
    }

    void run() {
        Owners known = owners.get();
        input.inspector().scan(table, page -> {
            counter.scanned(page.size());
            known.unowned(page).forEach(unowned -> suspects.add(unowned.entry()));
            if (suspects.size() >= MAX_SUSPECTS) {
                settle();
            }
        });
        settle();
    }

    private void settle() {
        List<Inspector.Entry> open = List.copyOf(suspects);
        suspects.clear();
        Map<String, Integer> untouchedRounds = new HashMap<>();
        for (int round = 1; !open.isEmpty(); round++) {
            boolean caughtUp = plan.writers().catchUp();
            List<Inspector.Entry> stored = refresh(open, untouchedRounds);
            // The tables are listed anew, since one that was created during the scan owns entries too.
            List<Owners.Unowned> unowned =
                    stored.isEmpty() ? List.of() : owners.get().unowned(stored);
            List<Owners.Unowned> removable = new ArrayList<>();
            open = new ArrayList<>();
            for (Owners.Unowned each : unowned) {
                String label = each.entry().label();
                // Without a version, an entry that was deleted and written again looks untouched.
                boolean proven = caughtUp
                        && untouchedRounds.getOrDefault(label, 0)
                                > (each.entry().version() == Change.NO_VERSION ? 1 : 0);
                if (!proven && caughtUp && round < ROUNDS) {
                    open.add(each.entry());
                } else if (conclude(each, proven, caughtUp)) {
                    removable.add(each);
                }
            }
            if (repairer != null) {
                remove(removable, repairer);
            }
        }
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
        } else if (proven) {
            counter.found(new Difference(
                    Difference.Kind.ORPHAN, label, unowned.misplaced() == null ? "" : "its row belongs elsewhere"));
        } else {
            String reason = caughtUp ? "the entry keeps changing" : "the writers are behind";
            counter.found(new Difference(Difference.Kind.UNDECIDED, label, reason));
        }
        return unasked == null;
    }

    /** An entry was seen before its row was missed, so its own version, if higher, undoes nothing that came later. */
    private void remove(List<Owners.Unowned> orphans, RowRepairer rewriting) {
        Map<Long, List<Inspector.Entry>> byVersion = new TreeMap<>();
        Map<TableSelection, List<Row>> misplaced = new LinkedHashMap<>();
        for (Owners.Unowned orphan : orphans) {
            long stored = orphan.entry().version();
            byVersion
                    .computeIfAbsent(
                            stored == Change.NO_VERSION ? stored : Math.max(stored, orphan.version()),
                            unused -> new ArrayList<>())
                    .add(orphan.entry());
            if (orphan.misplaced() != null) {
                misplaced
                        .computeIfAbsent(orphan.misplaced(), unused -> new ArrayList<>())
                        .add(requireNonNull(orphan.row()));
            }
        }
        byVersion.forEach((version, entries) -> VerifySession.batches(entries)
                .forEach(batch -> input.retry(() -> input.inspector().remove(batch, version))));
        counter.repaired(orphans.size());
        // The place that was emptied may be the very one where the row belongs.
        misplaced.forEach((selection, keys) -> VerifySession.batches(keys).forEach(batch -> {
            Lookup lookup = input.find(selection, batch);
            if (lookup != null) {
                counter.repaired(-rewriting.repair(
                        selection,
                        lookup.rows().stream().filter(Objects::nonNull).toList()));
            }
        }));
    }
}
