package io.duckula.engine;

import io.duckula.common.index.DeclaredIndex;
import io.duckula.common.index.IndexStore;
import io.duckula.common.spec.IndexSpec;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.common.spec.MiddlewareSpec;
import io.duckula.common.spec.SpecStore;
import io.duckula.engine.code.OperationCodes;
import io.duckula.engine.config.EngineContext;
import io.duckula.engine.config.IndexTables;
import io.duckula.engine.preflight.DocumentChecks;
import io.duckula.plugin.Finding;
import io.duckula.plugin.Options;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.Index;
import io.duckula.plugin.receiver.IndexAdmin;
import io.duckula.plugin.receiver.ReceiverPlugin;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An index spec with the tables that its instances have now, ready to be checked against its target or created there. */
final class IndexPlan {
    private final DeclaredIndex index;
    private final ReceiverPlugin plugin;
    private final Options options;
    private final List<Table> tables;
    private final Supplier<List<Finding>> lookups;

    /** Reads the tables from the instances. */
    IndexPlan(DeclaredIndex index, MiddlewareSpec middleware, List<InstanceSpec> instances, EngineContext engine) {
        this.index = index;
        this.plugin = engine.plugins().receiver(middleware.type());
        this.options = middleware.options();
        this.lookups = () -> instances.stream()
                .flatMap(instance -> DocumentChecks.ofIndex(index.spec(), instance, engine).stream())
                .toList();
        this.tables = instances.stream()
                .flatMap(instance -> IndexTables.read(index.spec(), instance, engine).stream())
                .toList();
    }

    /** The plan of a stored index. */
    static IndexPlan of(IndexSpec index, EngineContext engine) {
        SpecStore specs = engine.specs();
        return new IndexPlan(
                new IndexStore(specs).declared(index),
                specs.get(MiddlewareSpec.class, index.middleware()),
                index.instances().stream()
                        .map(id -> specs.get(InstanceSpec.class, id))
                        .toList(),
                engine);
    }

    String id() {
        return index.name();
    }

    /** Changes nothing. */
    List<Finding> check() {
        List<Finding> findings = new ArrayList<>();
        for (Index.Part part : index.parts()) {
            long count = tables.stream()
                    .filter(table -> part.equals(index.partOf(table)))
                    .count();
            findings.add(
                    count > 0
                            ? Finding.ok(
                                    "'" + part.name() + "' stands for " + count + (count == 1 ? " table." : " tables."))
                            : Finding.error(
                                    OperationCodes.INDEX_TABLE_MISSING,
                                    "There is no table for '" + part.name() + "' on "
                                            + String.join(" or ", index.spec().instances()) + ".",
                                    "Check the spelling and letter case of the field table, and the SELECT grant."));
        }
        if (findings.stream().noneMatch(Finding::isError)) {
            findings.addAll(administer(admin -> admin.check(index, tables)));
            findings.addAll(lookups.get());
        }
        return findings;
    }

    boolean exists() {
        return resolve() != null;
    }

    /** The concrete index that is searched, or null. */
    @Nullable
    String resolve() {
        return administer(admin -> Optional.ofNullable(admin.resolve(id()))).orElse(null);
    }

    String createShadow() {
        return administer(admin -> admin.createShadow(index, tables));
    }

    /** As {@link IndexAdmin#swap}. */
    @Nullable
    String swap(String shadow) {
        return administer(admin -> Optional.ofNullable(admin.swap(id(), shadow)))
                .orElse(null);
    }

    /** Creates, adopts or extends the index, and returns its concrete name. */
    String create() {
        return administer(admin -> admin.create(index, tables));
    }

    void drop(String concreteName) {
        try (IndexAdmin admin = plugin.administer(options)) {
            admin.drop(concreteName);
        }
    }

    private <T> T administer(Function<IndexAdmin, T> work) {
        try (IndexAdmin admin = plugin.administer(options)) {
            return work.apply(admin);
        }
    }
}
