package io.duckula.engine;

import static java.util.Objects.requireNonNull;

import io.duckula.common.fleet.Assignments;
import io.duckula.common.plugin.Plugins;
import io.duckula.common.secret.Secrets;
import io.duckula.common.spec.ParsedSpec;
import io.duckula.common.spec.PluginSpec;
import io.duckula.common.spec.ServerSpec;
import io.duckula.common.spec.Spec;
import io.duckula.common.spec.SpecDocument;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecParser;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.spec.SpecStore.Snapshot;
import io.duckula.common.zk.LockHolders;
import io.duckula.engine.code.OperationCodes;
import io.duckula.engine.config.EngineContext;
import io.duckula.engine.preflight.ServerTimeZone;
import io.duckula.plugin.Finding;
import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks specs and stores them, all or none. An index is created first, and a job that is new or changed goes through its preflight. */
public final class Apply {
    private final EngineContext engine;
    private final SpecStore store;
    private final boolean preflight;

    /** What was stored, or would be, in the order written. */
    public record Result(List<SpecChange> changes, List<Finding> warnings) {}

    /** An apply that leaves the jobs' preflight to its caller, or to their start. */
    public Apply withoutPreflight() {
        return new Apply(engine, false);
    }

    Apply(EngineContext engine, boolean preflight) {
        this.engine = engine;
        this.store = engine.specs();
        this.preflight = preflight;
    }

    /**
     * Applies every spec in the texts.
     *
     * @param dryRun whether to stop short of storing
     * @throws RefusedException with every error that was found
     */
    public Result run(List<SpecText> texts, boolean dryRun) {
        return run(texts, dryRun, stored -> {});
    }

    /** The same, unless {@code precondition} throws. No spec changes between what it is shown and the storing. */
    public Result run(List<SpecText> texts, boolean dryRun, Consumer<Snapshot> precondition) {
        SpecParser parsed = SpecText.parse(texts, store.secrets());
        if (parsed.drafts().isEmpty()) {
            throw parsed.faults().isEmpty() ? noSpec(texts) : new RefusedException(parsed.faults());
        }
        while (true) {
            Snapshot stored = store.snapshot();
            precondition.accept(stored);
            ProposedSpecs proposal = new ProposedSpecs(parsed, stored, store.secrets());
            Plugins proposed = engine.plugins().registering(proposal.all(PluginSpec.class));
            List<Finding> warnings = check(parsed, proposal, proposed);
            List<SpecChange> changes = new ArrayList<>();
            List<ParsedSpec> changed = new ArrayList<>();
            List<SpecDocument> previews = new ArrayList<>();
            for (ParsedSpec draft : parsed.drafts()) {
                SpecDocument document = keepingZone(draft.trialDocument(), stored);
                SpecChange change = SpecChange.between(stored.documents().get(document.key()), document);
                changes.add(change);
                if (change.effect() != SpecChange.Effect.UNCHANGED || isMigratedJob(document.key())) {
                    changed.add(draft);
                    previews.add(document);
                }
            }
            warnings.addAll(checkKeys(stored, previews));
            refuseToMoveServers(parsed.drafts(), stored);
            store.checkSize(previews);
            IndexCreation indexes = new IndexCreation(parsed.drafts(), changed, proposal, engine.with(proposed));
            warnings.addAll(indexes.warnings());
            if (preflight) {
                List<SpecDocument> documents = dryRun ? previews : toStore(changed, stored);
                warnings.addAll(new AppliedJobs(engine.with(proposed), changed, documents).check());
            }
            if (!dryRun) {
                indexes.run();
            }
            // A save fails only because someone else's succeeded; the specs are then checked against that.
            if (dryRun || changed.isEmpty() || store.save(stored, toStore(changed, stored))) {
                return new Result(List.copyOf(changes), List.copyOf(warnings));
            }
        }
    }

    private static List<SpecDocument> toStore(List<ParsedSpec> drafts, Snapshot stored) {
        return drafts.stream()
                .map(draft -> keepingZone(draft.document(), stored))
                .toList();
    }

    private static SpecDocument keepingZone(SpecDocument applied, Snapshot stored) {
        return ServerTimeZone.keep(applied, stored.documents().get(applied.key()));
    }

    /** Such a job has the mask that 4.0.0 called {@code hash}. Storing it again shows that its file has been brought up to date. */
    private boolean isMigratedJob(SpecKey key) {
        return key.kind().isJob() && store.isMigrated(key);
    }

    /**
     * Finds all that needs no server: the form of the specs, their references among each other, and their plugins' options. Returns the
     * specs as they would be created.
     */
    public static Result validate(List<SpecText> texts, Secrets secrets, Plugins plugins) {
        SpecParser parsed = SpecText.parse(texts, secrets);
        if (parsed.drafts().isEmpty() && parsed.faults().isEmpty()) {
            throw noSpec(texts);
        }
        ProposedSpecs proposal = new ProposedSpecs(parsed, new Snapshot(new TreeMap<>(), 0), secrets);
        Map<Boolean, List<Finding>> found = Stream.concat(
                        parsed.faults().stream(),
                        new SpecChecks(proposal, plugins.registering(proposal.all(PluginSpec.class))).run().stream())
                .collect(Collectors.partitioningBy(Finding::isError));
        RefusedException.throwIfAny(requireNonNull(found.get(true)));
        return new Result(
                parsed.drafts().stream()
                        .map(draft -> SpecChange.between(null, draft.trialDocument()))
                        .toList(),
                requireNonNull(found.get(false)));
    }

    private static InvalidInputException noSpec(List<SpecText> texts) {
        return new InvalidInputException(
                "There is no spec in " + texts.stream().map(SpecText::name).collect(Collectors.joining(", ")) + ".",
                "Each spec starts with lines such as 'kind: task' and 'id: users'.");
    }

    /** Returns the warnings. */
    private List<Finding> check(SpecParser parsed, ProposedSpecs proposal, Plugins proposed) {
        List<Finding> errors = new ArrayList<>(parsed.faults());
        List<Finding> warnings = new ArrayList<>();
        for (ParsedSpec draft : proposal.affected()) {
            if (draft.spec() instanceof PluginSpec plugin) {
                PluginChecks.refuseChange(plugin.id(), engine.plugins(), proposed, proposal.all(Spec.class))
                        .forEach(fault -> errors.add(fault.at(draft.place("path"))));
            }
        }
        for (ParsedSpec draft : parsed.drafts()) {
            if (isMigratedJob(draft.spec().key()) && SpecStore.changesInMigration(draft.trialDocument())) {
                errors.add(Finding.error(
                                OperationCodes.HASH_RENAMED,
                                "The mask hash now has a key, so it would give other values than those that 4.0.0 has sent for this job.",
                                "Write sha256 to keep those values. To change to keyed ones, apply sha256 once and then hash.")
                        .at(draft.place("filters")));
            }
        }
        for (Finding finding : new SpecChecks(proposal, proposed).run()) {
            (finding.isError() ? errors : warnings).add(finding);
        }
        RefusedException.throwIfAny(errors);
        return warnings;
    }

    /**
     * A secret under a new key would stop the jobs of every machine that has the old one. So it is refused, unless this machine has a key
     * and nothing runs, which is how a lost key is replaced.
     */
    private List<Finding> checkKeys(Snapshot stored, List<SpecDocument> changed) {
        Set<String> inUse = stored.documents().values().stream()
                .flatMap(document -> keyIds(document).stream())
                .collect(Collectors.toSet());
        String own = store.secrets().keyId();
        List<SpecDocument> foreign = changed.stream()
                .filter(document -> !inUse.containsAll(keyIds(document)))
                .toList();
        if (foreign.isEmpty()
                || (inUse.isEmpty() && (own != null || !store.session().showsAKey()))) {
            return List.of();
        }
        List<Finding> errors = foreign.stream()
                .map(document -> Finding.error(
                                OperationCodes.SECRET_KEYS_MIXED,
                                own == null
                                        ? "It has a secret, and this machine has no secret key, so no job could read it."
                                        : "Its secrets are encrypted with another key than those already stored.",
                                "Write ${env:NAME} or ${file:PATH} in its place, or give this machine the key. "
                                        + store.secrets().howToGetKey("the console's machine"))
                        .at(Place.of("", 0, document.key().toString(), "")))
                .toList();
        if (own == null || LockHolders.any(store.session())) {
            throw new RefusedException(errors);
        }
        return errors.stream().map(Finding::asWarning).toList();
    }

    private static Set<String> keyIds(SpecDocument document) {
        return Secrets.keyIds(document.members().toString());
    }

    /** The jobs of a server are found only where they were started. */
    private void refuseToMoveServers(List<ParsedSpec> drafts, Snapshot stored) {
        List<Finding> errors = new ArrayList<>();
        for (ParsedSpec draft : drafts) {
            SpecDocument before = stored.documents().get(draft.spec().key());
            if (before != null
                    && draft.spec() instanceof ServerSpec server
                    && before.read(store.secrets()).spec() instanceof ServerSpec old) {
                server.location().forEach((field, value) -> {
                    if (!value.equals(old.location().getOrDefault(field, value))
                            && new Assignments(store.session()).anyOn(server.id())) {
                        errors.add(Finding.error(
                                        "The scheduler has jobs on this server, and would not find them under another "
                                                + field + ".",
                                        "Stop them or run `duckula server drain " + server.id() + "` first.")
                                .at(draft.place(field)));
                    }
                });
            }
        }
        RefusedException.throwIfAny(errors);
    }
}
