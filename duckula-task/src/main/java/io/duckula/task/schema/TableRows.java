package io.duckula.task.schema;

import io.duckula.common.source.catalog.TableName;
import io.duckula.task.value.SqlNames;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Collects what the views of information_schema say about one table. */
final class TableRows {
    private final String charset;
    private final String engine;
    private final SortedMap<Integer, ColumnSchema> columns = new TreeMap<>();
    private final Map<String, IndexSchema.Kind> indexKinds = new LinkedHashMap<>();
    private final Map<String, SortedMap<Integer, IndexSchema.Part>> indexParts = new HashMap<>();
    private final Map<String, SortedMap<Integer, String>> foreignKeyColumns = new HashMap<>();
    private final Map<String, Boolean> cascades = new HashMap<>();
    private String rowEnd;
    private boolean startsWithInvisibleCounter;

    TableRows(String charset, String engine, boolean systemVersioned) {
        this.charset = charset;
        this.engine = engine;
        this.rowEnd = systemVersioned ? TableSchema.HIDDEN_ROW_END : "";
    }

    void addColumn(ResultSet row) throws SQLException {
        ColumnSchema column = ColumnRows.read(row).intern();
        columns.put(row.getInt("ORDINAL_POSITION"), column);
        if (row.getInt("ORDINAL_POSITION") == 1) {
            startsWithInvisibleCounter = Queries.lowerCase(row, "EXTRA").equals("auto_increment invisible");
        }
        if (Queries.text(row, "GENERATION_EXPRESSION").equals("ROW END")) {
            rowEnd = column.name();
        }
    }

    void addIndexPart(ResultSet row, boolean mariaDb) throws SQLException {
        String name = Queries.text(row, "INDEX_NAME");
        String type = Queries.text(row, "INDEX_TYPE");
        IndexSchema.Kind kind;
        if (name.equals(IndexSchema.PRIMARY_NAME)) {
            kind = IndexSchema.Kind.PRIMARY;
        } else if (row.getInt("NON_UNIQUE") == 0) {
            kind = mariaDb && type.equals("HASH") && !engine.equals("memory")
                    ? IndexSchema.Kind.UNIQUE_HASH
                    : IndexSchema.Kind.UNIQUE;
        } else {
            kind = type.equals("BTREE") || type.equals("HASH") ? IndexSchema.Kind.PLAIN : IndexSchema.Kind.SPECIAL;
        }
        indexKinds.put(name, kind);
        String column = Queries.text(row, "COLUMN_NAME");
        // The server appends the end of the period to every unique key; it is no part of a current row's identity.
        if (kind == IndexSchema.Kind.PLAIN || rowEnd.isEmpty() || !column.equals(rowEnd)) {
            int prefix = kind == IndexSchema.Kind.SPECIAL ? 0 : row.getInt("SUB_PART");
            indexParts
                    .computeIfAbsent(name, key -> new TreeMap<>())
                    .put(row.getInt("SEQ_IN_INDEX"), new IndexSchema.Part(column, prefix));
        }
    }

    void addForeignKeyColumn(ResultSet row) throws SQLException {
        foreignKeyColumns
                .computeIfAbsent(Queries.text(row, "CONSTRAINT_NAME"), key -> new TreeMap<>())
                .put(row.getInt("ORDINAL_POSITION"), Queries.text(row, "COLUMN_NAME"));
    }

    void addForeignKeyRules(ResultSet row) throws SQLException {
        cascades.put(
                Queries.text(row, "CONSTRAINT_NAME"),
                isCascade(row.getString("UPDATE_RULE") + " " + row.getString("DELETE_RULE")));
    }

    /** Asks about this table alone where the bulk views fall short. */
    void complete(TableName name, Queries queries, boolean mariaDb) throws SQLException {
        // MySQL 8's STATISTICS has no order, and the order picks the key, now or once the primary key is dropped.
        if (!mariaDb && Collections.frequency(indexKinds.values(), IndexSchema.Kind.UNIQUE) > 1) {
            Set<String> order = new LinkedHashSet<>();
            queries.forEachRow("SHOW KEYS FROM " + SqlNames.quote(name), row -> order.add(row.getString("Key_name")));
            order.retainAll(indexKinds.keySet());
            order.forEach(index -> indexKinds.put(index, indexKinds.remove(index)));
        }
        // Some servers hide REFERENTIAL_CONSTRAINTS from an account that may only SELECT.
        if (!cascades.keySet().containsAll(foreignKeyColumns.keySet())) {
            queries.forEachRow(
                    "SHOW CREATE TABLE " + SqlNames.quote(name),
                    row -> row.getString(2).lines().forEach(this::addForeignKeyLine));
        }
        for (Map.Entry<Integer, ColumnSchema> column : columns.entrySet()) {
            if (!column.getValue().doubtfulLabels().isEmpty()) {
                column.setValue(new LabelRecovery(queries, mariaDb).recover(name, column.getValue()));
            }
        }
    }

    /** Whether every gap between the columns is the hidden column of an indexed expression, and not the work of grants. */
    boolean hasEveryColumn() {
        long expressions = indexParts.values().stream()
                .flatMap(parts -> parts.values().stream())
                .filter(IndexSchema.Part::isExpression)
                .count();
        return !columns.isEmpty() && columns.lastKey() <= columns.size() + expressions;
    }

    TableSchema toSchema() {
        List<ColumnSchema> ordered = List.copyOf(columns.values());
        List<IndexSchema> indexes = new ArrayList<>();
        indexKinds.forEach((name, kind) -> {
            List<IndexSchema.Part> parts = List.copyOf(
                    indexParts.getOrDefault(name, Collections.emptySortedMap()).values());
            boolean implicit = kind == IndexSchema.Kind.PLAIN
                    ? looksImplicit(name, parts)
                    : startsWithInvisibleCounter && new IndexSchema(name, kind, parts, false).looksGenerated(ordered);
            indexes.add(new IndexSchema(name, kind, parts, implicit));
        });
        indexes.sort(Comparator.comparing(index -> index.kind() != IndexSchema.Kind.PRIMARY));
        List<ForeignKey> foreignKeys = foreignKeyColumns.keySet().stream()
                .map(name -> new ForeignKey(name, cascades.getOrDefault(name, true)))
                .toList();
        return TableSchema.of(ordered, charset, engine, indexes, foreignKeys, rowEnd);
    }

    /** No view tells which indexes the server made for a foreign key, but they have its columns and a name of its choosing. */
    private boolean looksImplicit(String name, List<IndexSchema.Part> parts) {
        List<String> indexed = parts.stream().map(IndexSchema.Part::column).toList();
        return foreignKeyColumns.entrySet().stream()
                .anyMatch(key -> indexed.equals(List.copyOf(key.getValue().values()))
                        && (name.equals(key.getKey()) || name.equals(indexed.get(0))));
    }

    private void addForeignKeyLine(String line) {
        for (String name : foreignKeyColumns.keySet()) {
            String doubleQuoted = '"' + name.replace("\"", "\"\"") + '"';
            if (Stream.of(SqlNames.quote(name), doubleQuoted, name)
                    .anyMatch(quoted -> line.startsWith("  CONSTRAINT " + quoted + " FOREIGN KEY "))) {
                cascades.put(name, isCascade(line.substring(line.lastIndexOf(')') + 1)));
            }
        }
    }

    private static boolean isCascade(String rules) {
        return rules.contains("CASCADE") || rules.contains("SET NULL");
    }
}
