package io.duckula.ops.migration;

import io.duckula.common.spec.Kind;
import io.duckula.common.spec.ParsedSpec;
import io.duckula.common.spec.SpecDocument;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecParser;
import io.duckula.common.spec.SpecStore;
import io.duckula.engine.Apply;
import io.duckula.engine.RefusedException;
import io.duckula.engine.SpecChange;
import io.duckula.engine.SpecText;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.Finding;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Stores as much of a plan as passes the checks of an apply, and overwrites nothing that an operator has stored. */
final class ImportApplier {
    /** If one of these differs, the stored spec leads to another server than the old installation's. */
    private static final Set<String> ADDRESS = Set.of("host", "hosts", "port", "type", "url");

    private final Plan plan;
    private final Apply apply;
    private final Map<SpecKey, SpecChange> changes = new TreeMap<>();
    private final List<Import.Remark> notes = new ArrayList<>();

    ImportApplier(Plan plan, Apply apply) {
        this.plan = plan;
        this.apply = apply;
    }

    void run(SpecStore store, boolean dryRun) {
        List<Candidate> accepted = new ArrayList<>();
        List<Candidate> indexes = new ArrayList<>();
        Set<SpecKey> foreign = new HashSet<>();
        for (Candidate candidate : plan.candidates()) {
            if (isToBeStored(candidate, store, foreign)) {
                (candidate.key().kind() == Kind.INDEX ? indexes : accepted).add(candidate);
            }
        }
        applyWhatPasses(accepted, dryRun);
        // An index needs MySQL and its cluster to answer, so each is tried alone and cannot hold up the rest.
        List<Candidate> places = accepted.stream()
                .filter(candidate -> !candidate.key().kind().isJob())
                .toList();
        for (Candidate index : indexes) {
            List<Candidate> batch = new ArrayList<>(dryRun ? places : List.of());
            batch.add(index);
            try {
                record(apply.run(texts(batch), dryRun), List.of(index));
            } catch (RefusedException e) {
                plan.leaveOut(index, reason(index, e.errors()));
            } catch (DuckulaException e) {
                plan.leaveOut(index, e.problem() + " " + e.cure());
            }
        }
    }

    List<SpecChange> changes() {
        return List.copyOf(changes.values());
    }

    List<Import.Remark> notes() {
        return List.copyOf(notes);
    }

    /** Only a task's {@code from} is brought up to date, as the original may have run on since the last import. */
    private boolean isToBeStored(Candidate candidate, SpecStore store, Set<SpecKey> foreign) {
        SpecParser parsed = new SpecParser(store.secrets())
                .read(candidate.toString(), candidate.text().yaml());
        if (parsed.drafts().isEmpty()) {
            plan.leaveOut(candidate, reason(candidate, parsed.faults()));
            return false;
        }
        ParsedSpec draft = parsed.drafts().get(0);
        SpecDocument stored = store.find(candidate.key());
        if (stored == null) {
            Optional<SpecKey> taken =
                    draft.spec().references().stream().filter(foreign::contains).findFirst();
            taken.ifPresent(key -> plan.leaveOut(
                    candidate,
                    "The stored " + key
                            + " has another address than the old one. Give it another id, and import again."));
            return taken.isEmpty();
        }
        List<SpecChange.Difference> differences =
                SpecChange.between(stored, draft.trialDocument()).differences();
        List<String> members =
                differences.stream().map(SpecChange.Difference::member).toList();
        if (members.isEmpty() || members.equals(List.of("from"))) {
            return true;
        }
        if (members.stream().anyMatch(ADDRESS::contains)) {
            foreign.add(candidate.key());
        }
        plan.leaveOut(
                candidate,
                "The stored spec is kept; it differs in " + String.join(", ", members)
                        + ". Delete it to import it again.");
        return false;
    }

    /** Leaving a spec out makes those that refer to it fail in the next round. */
    private void applyWhatPasses(List<Candidate> candidates, boolean dryRun) {
        while (!candidates.isEmpty()) {
            try {
                record(apply.run(texts(candidates), dryRun), candidates);
                return;
            } catch (RefusedException refusal) {
                List<Candidate> faulty = candidates.stream()
                        .filter(candidate -> !about(candidate, refusal.errors()).isEmpty())
                        .toList();
                if (faulty.isEmpty()) {
                    throw refusal;
                }
                faulty.forEach(candidate -> plan.leaveOut(candidate, reason(candidate, refusal.errors())));
                candidates.removeAll(faulty);
            }
        }
    }

    private void record(Apply.Result result, List<Candidate> candidates) {
        result.changes().forEach(change -> changes.putIfAbsent(change.key(), change));
        for (Candidate candidate : candidates) {
            Stream.concat(candidate.notes().stream(), about(candidate, result.warnings()).stream())
                    .forEach(note -> notes.add(new Import.Remark(candidate.toString(), note)));
        }
    }

    private static String reason(Candidate candidate, List<Finding> errors) {
        List<String> own = about(candidate, errors);
        return String.join(
                " ", own.isEmpty() ? errors.stream().map(Finding::message).toList() : own);
    }

    /** The findings on one candidate, without their place, since nobody sees the text that it points into. */
    private static List<String> about(Candidate candidate, List<Finding> findings) {
        return findings.stream()
                .filter(finding -> finding.place().file().equals(candidate.toString())
                        || finding.place().spec().equals(candidate.toString()))
                .map(finding -> finding.problem() + " " + finding.cure())
                .toList();
    }

    private static List<SpecText> texts(List<Candidate> candidates) {
        return candidates.stream().map(Candidate::text).toList();
    }
}
