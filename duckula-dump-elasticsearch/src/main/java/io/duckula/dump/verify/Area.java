package io.duckula.dump.verify;

import io.duckula.common.source.catalog.TableName;
import io.duckula.plugin.change.Table;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * The entries of a target that some tables share, and the tables that were found to write there.
 *
 * @param tables by instance
 * @param contains whether any table, even one that is gone, has its entries there
 */
public record Area(String name, Map<String, List<Table>> tables, Predicate<Table> contains) {
    public boolean has(String instance, TableName table) {
        return tables.getOrDefault(instance, List.of()).stream()
                .map(TableName::of)
                .anyMatch(table::equals);
    }
}
