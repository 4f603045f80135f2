package io.duckula.ops.catalog;

import io.duckula.common.mysql.MysqlSession;
import io.duckula.common.mysql.schema.CatalogReader;
import io.duckula.common.mysql.schema.ColumnSchema;
import io.duckula.common.mysql.schema.TableName;
import io.duckula.common.mysql.value.TextLiterals;
import io.duckula.common.rule.Rules;
import io.duckula.common.spec.InstanceSpec;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** The databases and tables that an instance has now, as far as its account sees them. For one thread. */
public final class SourceCatalog implements AutoCloseable {

    private static final Set<String> NOT_USER_DATA =
            Set.of("mysql", "information_schema", "performance_schema", "sys", Rules.MARKER_DATABASE);

    private final MysqlSession session;

    /** Connects. */
    public SourceCatalog(InstanceSpec instance) {
        this.session = MysqlSession.open(instance.settings());
    }

    /** Sorted, without the server's own. */
    public List<String> databases() {
        return session.column("SHOW DATABASES").stream()
                .filter(name -> !NOT_USER_DATA.contains(name))
                .sorted()
                .toList();
    }

    /** The names of the tables in the databases that the predicate accepts, sorted. */
    public List<TableName> names(Predicate<String> databases) {
        return databases().stream()
                .filter(databases)
                .flatMap(database ->
                        list(database, "''").stream().map(row -> new TableName(database, text(row, "table_name"))))
                .sorted(Comparator.comparing(TableName::database).thenComparing(TableName::table))
                .toList();
    }

    /** The tables of one database, sorted. One whose columns the account cannot all see is left out. */
    public List<SourceTable> tables(String database) {
        Map<String, Long> rows = new HashMap<>();
        list(database, "COALESCE(TABLE_ROWS, 0)")
                .forEach(row -> rows.put(text(row, "table_name"), Long.parseLong(text(row, "detail"))));
        Map<String, List<SourceTable.Link>> links = foreignKeys(database);
        List<SourceTable> tables = new ArrayList<>();
        session.call(connection -> CatalogReader.read(connection, database::equals))
                .tables()
                .forEach((name, schema) -> tables.add(new SourceTable(
                        name,
                        rows.getOrDefault(name.table(), 0L),
                        schema.columns().stream().map(ColumnSchema::name).toList(),
                        schema.keyNames(),
                        links.getOrDefault(name.table(), List.of()))));
        tables.sort(Comparator.comparing(table -> table.name().table()));
        return tables;
    }

    private List<Map<String, String>> list(String database, String detail) {
        return session.query("SELECT TABLE_NAME, " + detail + " AS detail FROM information_schema.TABLES"
                + " WHERE TABLE_TYPE IN ('BASE TABLE', 'SYSTEM VERSIONED') AND TABLE_SCHEMA = "
                + TextLiterals.of(database));
    }

    private Map<String, List<SourceTable.Link>> foreignKeys(String database) {
        Map<List<String>, List<Map<String, String>>> constraints = new LinkedHashMap<>();
        session.query("SELECT TABLE_NAME, CONSTRAINT_NAME, COLUMN_NAME, REFERENCED_TABLE_SCHEMA, REFERENCED_TABLE_NAME,"
                        + " REFERENCED_COLUMN_NAME FROM information_schema.KEY_COLUMN_USAGE"
                        + " WHERE REFERENCED_TABLE_NAME IS NOT NULL AND TABLE_SCHEMA = " + TextLiterals.of(database)
                        + " ORDER BY CONSTRAINT_NAME, ORDINAL_POSITION")
                .forEach(row -> constraints
                        .computeIfAbsent(
                                List.of(text(row, "table_name"), text(row, "constraint_name")),
                                unused -> new ArrayList<>())
                        .add(row));
        Map<String, List<SourceTable.Link>> links = new HashMap<>();
        constraints.forEach((constraint, rows) -> links.computeIfAbsent(constraint.get(0), unused -> new ArrayList<>())
                .add(new SourceTable.Link(
                        rows.stream().map(row -> text(row, "column_name")).toList(),
                        new TableName(
                                text(rows.get(0), "referenced_table_schema"),
                                text(rows.get(0), "referenced_table_name")),
                        rows.stream()
                                .map(row -> text(row, "referenced_column_name"))
                                .toList())));
        return links;
    }

    private static String text(Map<String, String> row, String column) {
        return row.getOrDefault(column, "");
    }

    @Override
    public void close() {
        session.close();
    }
}
