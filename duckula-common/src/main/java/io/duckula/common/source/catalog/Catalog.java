package io.duckula.common.source.catalog;

import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A source's tables at one moment. Each table is known, unknown, or known not to exist. One thread uses it at a time. */
public interface Catalog {
    /** The catalog of a source of which nothing is known. */
    Catalog UNKNOWN = new Catalog() {
        @Override
        public Set<TableName> names() {
            return Set.of();
        }

        @Override
        public Map<TableName, TableDefinition> tables() {
            return Map.of();
        }

        @Override
        public @Nullable TableDefinition find(TableName name) {
            return null;
        }

        @Override
        public boolean isAbsent(TableName name) {
            return false;
        }
    };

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
