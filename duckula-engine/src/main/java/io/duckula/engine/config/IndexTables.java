package io.duckula.engine.config;

import io.duckula.common.source.catalog.MetadataReader;
import io.duckula.common.spec.IndexSpec;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Reads the definitions of the tables that feed an index. */
public final class IndexTables {
    private IndexTables() {}

    /**
     * The index's tables on one instance, each with a rule that names only the index.
     *
     * @throws RetriableException if the instance cannot be reached
     */
    public static List<Table> read(IndexSpec index, InstanceSpec instance, EngineContext engine) {
        Predicate<String> databases = name ->
                index.parts().stream().anyMatch(part -> part.table().rules().mayMatchDatabase(name));
        Rule rule = Rule.of(Map.of("index", index.id()));
        List<Table> tables = new ArrayList<>();
        try (MetadataReader metadata = engine.source(instance).metadata()) {
            metadata.catalog(databases).tables().forEach((name, schema) -> {
                if (index.parts().stream().anyMatch(part -> part.matches(name.database(), name.table()))) {
                    tables.add(schema.toTable(name, rule, instance.timeZone()));
                }
            });
        }
        return tables;
    }
}
