package io.duckula.task.schema;

import io.duckula.common.source.catalog.TableName;
import io.duckula.task.value.MysqlCharsets;
import io.duckula.task.value.TextLiterals;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Reads a server's catalog from information_schema with a few bulk queries. They are not one snapshot: the caller must
 * make sure that no DDL ran meanwhile, or deal with what did.
 */
public final class CatalogReader {
    private static final Set<String> SYSTEM_DATABASES =
            Set.of("mysql", "information_schema", "performance_schema", "sys");
    private static final String SHOW_GENERATED_KEYS = "show_gipk_in_create_table_and_information_schema";

    private final Queries queries;
    private final boolean mariaDb;
    private final MysqlCatalog catalog;

    /** A further condition on the rows of information_schema, or nothing. */
    private final String onlyTable;

    private CatalogReader(Queries queries, boolean mariaDb, MysqlCatalog catalog, String onlyTable) {
        this.onlyTable = onlyTable;
        this.queries = queries;
        this.mariaDb = mariaDb;
        this.catalog = catalog;
    }

    /**
     * The tables of the databases that the predicate accepts. The other databases, and the server's own, are held as not
     * listed. The result has no changes waiting for {@link MysqlCatalog#takeDelta()}.
     */
    public static MysqlCatalog read(Connection connection, Predicate<String> databases) throws SQLException {
        return read(connection, databases, "");
    }

    /** A catalog that can be asked about this one table only. */
    public static MysqlCatalog readTable(Connection connection, TableName name) throws SQLException {
        return read(
                connection, name.database()::equalsIgnoreCase, " AND TABLE_NAME = " + TextLiterals.of(name.table()));
    }

    private static MysqlCatalog read(Connection connection, Predicate<String> databases, String onlyTable)
            throws SQLException {
        Queries queries = new Queries(connection);
        Map<String, String> variables = new HashMap<>();
        queries.forEachRow(
                "SHOW VARIABLES WHERE Variable_name IN ('version', 'lower_case_table_names', '" + SHOW_GENERATED_KEYS
                        + "')",
                row -> variables.put(row.getString(1), row.getString(2)));
        MysqlCatalog catalog = MysqlCatalog.empty(!"0".equals(variables.get("lower_case_table_names")));
        CatalogReader reader = new CatalogReader(
                queries, variables.getOrDefault("version", "").contains("MariaDB"), catalog, onlyTable);
        boolean keysHidden = "OFF".equals(variables.get(SHOW_GENERATED_KEYS));
        if (keysHidden) {
            queries.execute("SET SESSION " + SHOW_GENERATED_KEYS + " = ON");
        }
        for (String database : reader.readDatabases(databases)) {
            reader.readTables(database);
        }
        if (keysHidden) {
            queries.execute("SET SESSION " + SHOW_GENERATED_KEYS + " = OFF");
        }
        catalog.takeDelta();
        return catalog;
    }

    /** Returns those to list. */
    private List<String> readDatabases(Predicate<String> wanted) throws SQLException {
        List<String> listed = new ArrayList<>();
        queries.forEachRow("SELECT SCHEMA_NAME, DEFAULT_CHARACTER_SET_NAME FROM information_schema.SCHEMATA", row -> {
            String name = row.getString(1);
            boolean list = !SYSTEM_DATABASES.contains(name) && wanted.test(name);
            catalog.putDatabase(name, new DatabaseState(MysqlCharsets.normalize(row.getString(2)), list));
            if (list) {
                listed.add(name);
            }
        });
        return listed;
    }

    private void readTables(String database) throws SQLException {
        Map<String, TableRows> tables = listTables(database);
        forEachRow(tables, ColumnRows.FIELDS, "COLUMNS WHERE TABLE_SCHEMA", database, TableRows::addColumn);
        forEachRow(
                tables,
                "INDEX_NAME, INDEX_TYPE, NON_UNIQUE, SEQ_IN_INDEX, COLUMN_NAME, SUB_PART",
                "STATISTICS WHERE TABLE_SCHEMA",
                database,
                (table, row) -> table.addIndexPart(row, mariaDb));
        forEachRow(
                tables,
                "CONSTRAINT_NAME, ORDINAL_POSITION, COLUMN_NAME",
                "KEY_COLUMN_USAGE WHERE REFERENCED_TABLE_NAME IS NOT NULL AND TABLE_SCHEMA",
                database,
                TableRows::addForeignKeyColumn);
        forEachRow(
                tables,
                "CONSTRAINT_NAME, UPDATE_RULE, DELETE_RULE",
                "REFERENTIAL_CONSTRAINTS WHERE CONSTRAINT_SCHEMA",
                database,
                TableRows::addForeignKeyRules);
        for (Map.Entry<String, TableRows> table : tables.entrySet()) {
            finish(new TableName(database, table.getKey()), table.getValue());
        }
    }

    private Map<String, TableRows> listTables(String database) throws SQLException {
        Map<String, TableRows> tables = new HashMap<>();
        queries.forEachRow(
                "SELECT TABLE_NAME, TABLE_TYPE, ENGINE, TABLE_COLLATION FROM information_schema.TABLES WHERE TABLE_TYPE IN"
                        + " ('BASE TABLE', 'SYSTEM VERSIONED', 'SEQUENCE') AND TABLE_SCHEMA = "
                        + TextLiterals.of(database) + onlyTable,
                row -> {
                    String type = Queries.text(row, "TABLE_TYPE");
                    String charset = Objects.requireNonNullElse(
                            MysqlCharsets.ofCollation(Queries.text(row, "TABLE_COLLATION")), "");
                    String engine = type.equals("SEQUENCE") ? TableSchema.SEQUENCE : Queries.lowerCase(row, "ENGINE");
                    tables.put(
                            row.getString("TABLE_NAME"),
                            new TableRows(charset, engine, type.equals("SYSTEM VERSIONED")));
                });
        return tables;
    }

    private void finish(TableName name, TableRows table) throws SQLException {
        if (!table.hasEveryColumn()) {
            catalog.putUnknown(
                    name,
                    "the server did not show all of its columns to this account, which needs SELECT on the whole table");
            return;
        }
        try {
            table.complete(name, queries, mariaDb);
            catalog.put(name, table.toSchema());
        } catch (SQLException failure) {
            if (!Queries.concernsTable(failure)) {
                throw failure;
            }
            catalog.putUnknown(name, "the server would not describe it (" + failure.getMessage() + ")");
        }
    }

    private interface TableRowHandler {
        void accept(TableRows table, ResultSet row) throws SQLException;
    }

    /** One database at a time, because only an equality keeps older servers from opening every table they have. */
    private void forEachRow(
            Map<String, TableRows> tables, String fields, String source, String database, TableRowHandler handler)
            throws SQLException {
        queries.forEachRow(
                "SELECT TABLE_NAME, " + fields + " FROM information_schema." + source + " = "
                        + TextLiterals.of(database) + onlyTable,
                row -> {
                    TableRows table = tables.get(row.getString("TABLE_NAME"));
                    if (table != null) {
                        handler.accept(table, row);
                    }
                });
    }
}
