package io.duckula.common.source.catalog;

import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A source's tables at one moment. Each table is known, unknown, or known not to exist. One thread uses it at a time. */
public interface Catalog {
    /** The catalog of a source of which nothing is known. */
    Catalog UNKNOWN = of(Map.of(), false);

    /** A catalog of these tables; {@code complete} says whether any other is known not to exist. */
    static Catalog of(Map<TableName, ? extends TableDefinition> tables, boolean complete) {
        return new Catalog() {
            @Override
            public Set<TableName> names() {
                return tables.keySet();
            }

            @Override
            public Map<TableName, ? extends TableDefinition> tables() {
                return tables;
            }

            @Override
            public @Nullable TableDefinition find(TableName name) {
                return tables.get(name);
            }

            @Override
            public boolean isAbsent(TableName name) {
                return complete && !tables.containsKey(name);
            }
        };
    }

    /** Every table that exists or may exist, whether or not its definition is known, in order of name. */
    Set<TableName> names();

    /** The tables whose definitions are known, in order of name. */
    Map<TableName, ? extends TableDefinition> tables();

    /** A table's definition, or null if that is unknown or the table does not exist. */
    @Nullable
    TableDefinition find(TableName name);

    /** Whether the table is known not to exist. */
    boolean isAbsent(TableName name);
}
