package io.duckula.jdbc;

import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.Row;
import io.duckula.tls.PemFiles;
import io.duckula.tls.TlsMode;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;

/** All that differs between the kinds of server. Stateless. */
interface Dialect {
    /** For a url that lists this many hosts. */
    Map<String, String> defaultProperties(int hosts);

    /** Throws {@link OptionException} for a file that the driver cannot take. */
    Map<String, String> tlsProperties(TlsMode mode, PemFiles files);

    /** The mode that the driver reads from all its settings; empty if it refuses them, which connecting then reports. */
    Optional<TlsMode> tlsMode(String url, Properties properties);

    /** What the server or the driver said, without the rows and statements that it may add. */
    String reason(SQLException failure);

    Connection connect(String url, Properties properties) throws SQLException;

    /** The statement that starts every session. */
    String sessionSettings();

    /** Selects the default schema, and the most bytes that a statement may have. */
    String sessionFacts();

    /** Asks a new connection, outside any transaction, who answers. */
    Server identify(Connection connection) throws SQLException;

    /**
     * Selects the schema, the table and the components of each {@link TargetColumn}. The first {@code %s} stands for a list of
     * schemas, and the second for a list of tables.
     */
    String columnsQuery();

    /** Selects the schema, the table and the name of each unique key with each of its columns, in order; with the same lists. */
    String uniqueKeysQuery();

    /**
     * Selects the schema and the table with a text that changes when the table is made anew or the server is another; with the
     * same lists.
     */
    String stampsQuery();

    /** An expression that gives a column of a key as the source prints it. A TIMESTAMP is in UTC. */
    String keyText(ColumnMapping field);

    /** Takes the lock whose name is the parameter for the rest of the session, without waiting. It selects 1 if it has. */
    String tryLock();

    /** Selects the id of the session that holds the lock whose name is the parameter, if there is one. */
    String lockHolder();

    /** The statement that ends another session. */
    String endSession(long id);

    String quote(String identifier);

    /** Writes the type of a new column. */
    void type(Sql sql, Column column, boolean inKey, JdbcSession session);

    /** A column within the primary key of a new table. */
    String keyPart(Column column, int keyColumns);

    /** Writes a value that is not NULL. */
    void literal(Sql sql, ColumnMapping field, Row row);

    /** Writes a condition that holds if the column has exactly this value, which is not NULL. */
    void identical(Sql sql, ColumnMapping field, Row row);

    /** An expression that gives a column as text. */
    String asText(String quotedColumn);

    /**
     * Adds statements that leave these rows in the table, as if they were written in order, and remove any other row that
     * is in their way. The rows carry the same columns, and have different keys.
     */
    void upsert(Sql sql, TableMapping mapping, List<ColumnMapping> fields, List<Row> rows);

    default void value(Sql sql, ColumnMapping field, Row row) {
        if (row.hasValue(field.index())) {
            literal(sql, field, row);
        } else {
            sql.append("NULL");
        }
    }

    /** Writes a condition that the target judges by its own collations, and so by its indexes. */
    default void match(Sql sql, List<ColumnMapping> fields, Row row) {
        sql.append("(")
                .join(fields, " AND ", field -> value(sql.append(field.quoted()).append("="), field, row))
                .append(")");
    }

    /** Writes the list of columns, the given words, and the rows. */
    default void rows(Sql sql, List<ColumnMapping> fields, String words, List<Row> rows) {
        sql.append(" (")
                .join(fields, ",", field -> sql.append(field.quoted()))
                .append(") " + words + " ")
                .join(
                        rows,
                        ",",
                        row -> sql.append("(")
                                .join(fields, ",", field -> value(sql, field, row))
                                .append(")"));
    }

    default void delete(Sql sql, TableMapping mapping, List<Row> rows) {
        sql.next("DELETE FROM " + mapping.quoted() + " WHERE ")
                .join(rows, " OR ", row -> match(sql, mapping.key(), row));
    }
}
