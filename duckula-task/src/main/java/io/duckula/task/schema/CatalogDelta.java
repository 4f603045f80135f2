package io.duckula.task.schema;

import io.duckula.common.source.catalog.TableName;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The difference between two states of a {@link MysqlCatalog}. Immutable.
 *
 * @param fromEmpty whether it replaces everything that came before
 * @param lowerCaseNames the catalog's setting afterwards
 * @param serverListed the catalog's setting afterwards
 * @param databases the new state of each changed database, empty for one that is gone
 * @param tables the new state of each changed table, empty for one that is gone
 */
public record CatalogDelta(
        boolean fromEmpty,
        boolean lowerCaseNames,
        boolean serverListed,
        Map<String, Optional<DatabaseState>> databases,
        Map<TableName, Optional<TableState>> tables) {
    public CatalogDelta {
        databases = Collections.unmodifiableMap(new LinkedHashMap<>(databases));
        tables = Collections.unmodifiableMap(new LinkedHashMap<>(tables));
    }

    /** Whether applying it changes nothing. */
    public boolean isEmpty() {
        return !fromEmpty && databases.isEmpty() && tables.isEmpty();
    }
}
