package io.duckula.ops.catalog;

import io.duckula.common.spec.IndexSpec;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.MiddlewareSpec;
import io.duckula.common.spec.SpecDocument;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecStore.Snapshot;
import io.duckula.engine.Engine;
import io.duckula.engine.IndexMapping;
import io.duckula.engine.RefusedException;
import io.duckula.engine.code.OperationCodes;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.receiver.IndexAdmin;
import io.duckula.plugin.receiver.ReceiverPlugin;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Checks a {@link SyncPlan}, and stores it. */
public record SyncSetup(Engine engine) {

    /** What the preflight found, and the mappings of the indexes. */
    public record Review(List<Finding> findings, List<IndexMapping> mappings) {

        public boolean passes() {
            return findings.stream().noneMatch(Finding::isError);
        }
    }

    public SyncPlan.Shape shapeOf(String middleware) {
        ReceiverPlugin receiver = receiver(middleware);
        if (receiver.hasIndexes()) {
            return SyncPlan.Shape.INDEXES;
        }
        return receiver.payload() == ReceiverPlugin.Payload.MESSAGES ? SyncPlan.Shape.TOPIC : SyncPlan.Shape.DEFAULTS;
    }

    /** Changes nothing. */
    public Review review(SyncPlan plan) {
        List<Finding> findings = new ArrayList<>();
        List<IndexMapping> mappings = new ArrayList<>();
        try {
            findings.addAll(engine.apply()
                    .withoutPreflight()
                    .run(List.of(plan.text()), true, stored -> requireNew(plan, stored))
                    .warnings());
            Engine assumed = engine.assuming(plan.documents());
            MiddlewareSpec middleware = engine.specs().get(MiddlewareSpec.class, plan.middleware());
            findings.addAll(assumed.check().run(plan.task(), plan.shape() != SyncPlan.Shape.INDEXES));
            for (SpecKey key :
                    keys(plan).filter(key -> key.kind() == Kind.INDEX).toList()) {
                mappings.add(engine.mapping(assumed.specs().get(IndexSpec.class, key.id())));
                refuseIfTaken(key.id(), middleware, findings);
            }
        } catch (RefusedException e) {
            findings.addAll(e.errors());
        } catch (DuckulaException e) {
            findings.add(Finding.error(e));
        }
        return new Review(
                findings.stream()
                        .map(finding -> finding.at(finding.place().withoutLine()))
                        .toList(),
                mappings);
    }

    private void refuseIfTaken(String index, MiddlewareSpec middleware, List<Finding> findings) {
        try (IndexAdmin admin = receiver(middleware.id()).administer(middleware.options())) {
            if (admin.resolve(index) != null) {
                findings.add(Finding.error(
                        OperationCodes.INDEX_TAKEN,
                        "The target already has an index " + index + ", whose documents the sync would overwrite.",
                        "Choose another name. To write into that index on purpose, declare it under Indexes."));
            }
        }
    }

    /**
     * Creates the indexes and stores the specs, or none of them.
     *
     * @throws InvalidInputException if one of them exists
     */
    public void create(SyncPlan plan) {
        engine.apply().run(List.of(plan.text()), false, stored -> requireNew(plan, stored));
    }

    private static void requireNew(SyncPlan plan, Snapshot stored) {
        keys(plan)
                .filter(key -> stored.documents().containsKey(key))
                .findFirst()
                .ifPresent(key -> {
                    throw new InvalidInputException(key + " exists already.", "Choose another name.");
                });
    }

    private static Stream<SpecKey> keys(SyncPlan plan) {
        return plan.documents().stream().map(SpecDocument::key);
    }

    private ReceiverPlugin receiver(String middleware) {
        return engine.plugins()
                .receiver(engine.specs().get(MiddlewareSpec.class, middleware).type());
    }
}
