package io.duckula.engine;

import static java.util.Objects.requireNonNull;

import io.duckula.common.index.IndexState;
import io.duckula.common.index.IndexStore;
import io.duckula.common.rule.NameCase;
import io.duckula.common.rule.Rules;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.spec.ConsumerSpec;
import io.duckula.common.spec.IndexSpec;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.common.spec.JobSpec;
import io.duckula.common.spec.MiddlewareSpec;
import io.duckula.common.spec.ParsedSpec;
import io.duckula.common.spec.TaskSpec;
import io.duckula.engine.config.EngineContext;
import io.duckula.engine.config.IndexTables;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.SpecTextException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Creates the indexes of an apply, which needs the source and the target. Every index is checked before the first is created.
 */
final class IndexCreation {
    private static final Logger LOG = LoggerFactory.getLogger(IndexCreation.class);

    private final IndexStore store;
    private final List<IndexPlan> plans = new ArrayList<>();
    private final List<Finding> warnings = new ArrayList<>();

    /**
     * Checks the index specs among the drafts, whose references must be in order. One that is stored as it is does not keep
     * other specs from changing.
     *
     * @throws RefusedException if an index cannot hold its tables
     */
    IndexCreation(List<ParsedSpec> drafts, List<ParsedSpec> changed, ProposedSpecs proposal, EngineContext engine) {
        this.store = new IndexStore(engine.specs());
        List<Finding> errors = new ArrayList<>();
        for (ParsedSpec draft : drafts) {
            if (draft.spec() instanceof IndexSpec index) {
                List<InstanceSpec> instances = index.instances().stream()
                        .map(id -> requireNonNull(proposal.find(InstanceSpec.class, id)))
                        .toList();
                try {
                    IndexPlan plan = new IndexPlan(
                            store.declared(index.withCase(engine.nameCase(instances))),
                            requireNonNull(proposal.find(MiddlewareSpec.class, index.middleware())),
                            instances,
                            engine);
                    List<Finding> found = plan.check().stream()
                            .map(finding -> draft.locate(
                                    finding,
                                    finding.place().member().startsWith("embed")
                                            ? finding.place().member()
                                            : "id"))
                            .toList();
                    if (changed.isEmpty()
                            || changed.contains(draft)
                            || found.stream().noneMatch(Finding::isError)) {
                        plans.add(plan);
                        found.forEach(finding -> note(finding, errors));
                    } else {
                        found.stream().filter(Finding::isError).forEach(finding -> warnings.add(finding.asWarning()));
                    }
                    if (changed.contains(draft)) {
                        abandonedTables(index, instances, proposal, engine)
                                .forEach(finding -> errors.add(draft.locate(finding, "children")));
                    }
                } catch (SpecTextException mistake) {
                    Finding finding = Finding.error(mistake);
                    errors.add(draft.locate(finding, finding.place().member()));
                }
            }
        }
        RefusedException.throwIfAny(errors);
    }

    /** An error for each job that would go on sending a table which the index no longer has a place for. */
    private static List<Finding> abandonedTables(
            IndexSpec index, List<InstanceSpec> instances, ProposedSpecs proposal, EngineContext engine) {
        IndexSpec before =
                engine.specs().find(index.key()) == null ? null : engine.specs().get(IndexSpec.class, index.id());
        if (before == null || before.parts().equals(index.parts())) {
            return List.of();
        }
        NameCase nameCase = engine.nameCase(instances);
        List<TableName> dropped = instances.stream()
                .flatMap(instance -> IndexTables.read(before.withCase(nameCase), instance, engine).stream())
                .map(TableName::of)
                .distinct()
                .filter(table -> index.withCase(nameCase).parts().stream()
                        .noneMatch(part -> part.table().matches(table)))
                .toList();
        List<Finding> errors = new ArrayList<>();
        for (JobSpec job : proposal.all(JobSpec.class)) {
            Rules rules = job instanceof TaskSpec task
                    ? task.rules()
                    : job instanceof ConsumerSpec consumer ? consumer.rules() : Rules.parse("");
            dropped.stream()
                    .filter(table -> Optional.ofNullable(
                                    rules.withCase(nameCase).match(table))
                            .filter(rule -> index.id().equals(rule.item("index")))
                            .isPresent())
                    .limit(1)
                    .forEach(table -> errors.add(Finding.error(
                            job.key() + " writes " + table + " to this index, which would have no place for it.",
                            "Take the table out of that job's rules first.")));
        }
        return errors;
    }

    private void note(Finding finding, List<Finding> errors) {
        if (finding.severity() != Finding.Severity.OK) {
            (finding.isError() ? errors : warnings).add(finding);
        }
    }

    List<Finding> warnings() {
        return warnings;
    }

    /** Creates the indexes and records their names. If the target refuses one, those that were new are deleted again. */
    void run() {
        Map<IndexPlan, String> names = new LinkedHashMap<>();
        Set<IndexPlan> fresh = new HashSet<>();
        try {
            for (IndexPlan plan : plans) {
                boolean existed = plan.exists();
                names.put(plan, plan.create());
                if (!existed) {
                    fresh.add(plan);
                }
            }
        } catch (DuckulaException e) {
            fresh.forEach(plan -> undo(plan, requireNonNull(names.get(plan))));
            throw e;
        }
        names.forEach((plan, name) -> record(plan.id(), name));
    }

    /** While there is a shadow, the state belongs to the rebuild. */
    private void record(String id, String concreteName) {
        IndexState state = store.state(id);
        if (state == null || (state.shadow() == null && !state.current().equals(concreteName))) {
            store.save(id, new IndexState(concreteName, null));
        }
    }

    private static void undo(IndexPlan plan, String concreteName) {
        try {
            plan.drop(concreteName);
        } catch (DuckulaException e) {
            LOG.warn("The empty index {} is left behind; the next apply adopts it. {}", concreteName, e.problem());
        }
    }
}
