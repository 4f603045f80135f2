package io.duckula.task.schema;

import io.duckula.common.source.catalog.TableDefinition;
import io.duckula.common.source.catalog.TableName;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.change.UniqueKey;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * One version of a table's definition. It has no name, so that equal shards can share an instance.
 *
 * @param columns in table order, with invisible ones but without those that the server hides entirely
 * @param key the positions in {@code columns} of the primary key, else of the first NOT NULL unique key, else none
 * @param charset the default for columns that are defined later; empty if unknown
 * @param engine in lower case, or {@link #SEQUENCE}; empty if unknown
 * @param indexes the unique ones in the server's order, then the others by name
 * @param foreignKeys by name
 * @param rowEnd for a system-versioned table of MariaDB, the column that tells current rows from history, which is
 *     {@link #HIDDEN_ROW_END} unless it is one of {@code columns}; otherwise empty
 */
public record TableSchema(
        List<ColumnSchema> columns,
        List<Integer> key,
        String charset,
        String engine,
        List<IndexSchema> indexes,
        List<ForeignKey> foreignKeys,
        String rowEnd)
        implements TableDefinition {
    /** The engine of a table whose definition names none. */
    public static final String DEFAULT_ENGINE = "innodb";

    /** Stands for the engine of a MariaDB sequence, which is logged as a table of one row. */
    public static final String SEQUENCE = "sequence";

    /** The second of the two hidden columns that MariaDB puts after the others in a system-versioned table. */
    public static final String HIDDEN_ROW_END = "row_end";

    public TableSchema {
        columns = columns.stream().map(ColumnSchema::intern).toList();
        key = List.copyOf(key);
        indexes = List.copyOf(indexes);
        foreignKeys = List.copyOf(foreignKeys);
    }

    /** A table of which only the columns and the key are known. */
    public TableSchema(List<ColumnSchema> columns, List<Integer> key, String charset) {
        this(columns, key, charset, "", primaryKey(columns, key), List.of(), "");
    }

    /** A table whose key follows from its indexes, of which the unique ones must be in the server's order. */
    public static TableSchema of(
            List<ColumnSchema> columns,
            String charset,
            String engine,
            List<IndexSchema> indexes,
            List<ForeignKey> foreignKeys,
            String rowEnd) {
        List<IndexSchema> ordered = new ArrayList<>(indexes);
        ordered.sort(Comparator.comparing(index -> index.isUnique() ? "" : index.name()));
        List<ForeignKey> byName = new ArrayList<>(foreignKeys);
        byName.sort(Comparator.comparing(ForeignKey::name));
        return new TableSchema(columns, keyOf(columns, ordered), charset, engine, ordered, byName, rowEnd);
    }

    /** The position of a column, whose name is compared without regard to case, or -1. */
    public static int positionOf(List<ColumnSchema> columns, String name) {
        for (int position = 0; position < columns.size(); position++) {
            if (columns.get(position).name().equalsIgnoreCase(name)) {
                return position;
            }
        }
        return -1;
    }

    /** The names of the key's columns. */
    public List<String> keyNames() {
        return key.stream().map(position -> columns.get(position).name()).toList();
    }

    /** Whether MariaDB keeps old rows in this table, so that its row events also write history. */
    public boolean isSystemVersioned() {
        return !rowEnd.isEmpty();
    }

    /** Whether its history goes by transaction ids and not by times. MariaDB logs writes to such a table as statements. */
    public boolean isVersionedByTransaction() {
        int end = isSystemVersioned() ? positionOf(columns, rowEnd) : -1;
        return end >= 0 && columns.get(end).dataType().equals("bigint");
    }

    public boolean isSequence() {
        return engine.equals(SEQUENCE);
    }

    /**
     * The most columns that a row event may carry after {@link #columns()}: the hidden period of system versioning, then
     * one for each hashed unique key and each indexed expression.
     */
    public int hiddenColumns() {
        int count = isSystemVersioned() && positionOf(columns, rowEnd) < 0 ? 2 : 0;
        for (IndexSchema index : indexes) {
            count += index.kind() == IndexSchema.Kind.UNIQUE_HASH ? 1 : 0;
            count += (int) index.parts().stream()
                    .filter(IndexSchema.Part::isExpression)
                    .count();
        }
        return count;
    }

    @Override
    public List<List<String>> uniqueKeys() {
        return indexes.stream()
                .filter(IndexSchema::isUnique)
                .map(IndexSchema::columns)
                .toList();
    }

    @Override
    public Table toTable(TableName name, Rule rule, ZoneId zone) {
        return Table.builder(name.database(), name.table())
                .columns(columns.stream().map(column -> column.toColumn(-1)).toList())
                .key(key())
                .uniqueKeys(keysWithPrefixes())
                .rule(rule)
                .zone(zone)
                .build();
    }

    /** The unique keys as plugins see them. */
    public List<UniqueKey> keysWithPrefixes() {
        return indexes.stream()
                .filter(IndexSchema::isUnique)
                .map(index -> UniqueKey.of(
                        index.columns(),
                        index.parts().stream().map(IndexSchema.Part::prefix).toList()))
                .toList();
    }

    private static List<Integer> keyOf(List<ColumnSchema> columns, List<IndexSchema> indexes) {
        for (IndexSchema index : indexes) {
            List<Integer> positions = index.columns().stream()
                    .map(name -> positionOf(columns, name))
                    .toList();
            if (index.isUnique()
                    && positions.stream()
                            .allMatch(at -> at >= 0 && !columns.get(at).nullable())) {
                return positions;
            }
        }
        return List.of();
    }

    private static List<IndexSchema> primaryKey(List<ColumnSchema> columns, List<Integer> key) {
        List<IndexSchema.Part> parts = key.stream()
                .map(at -> new IndexSchema.Part(columns.get(at).name(), 0))
                .toList();
        return key.isEmpty()
                ? List.of()
                : List.of(new IndexSchema(IndexSchema.PRIMARY_NAME, IndexSchema.Kind.PRIMARY, parts, false));
    }
}
