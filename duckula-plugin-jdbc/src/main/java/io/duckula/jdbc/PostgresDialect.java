package io.duckula.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.plugin.OptionException;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Row;
import io.duckula.tls.PemFiles;
import io.duckula.tls.TlsMode;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.postgresql.jdbc.SslMode;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** PostgreSQL. Values are bound as untyped text, which the server reads as whatever type the column has. */
final class PostgresDialect implements Dialect {
    private static final int NAME_BYTES = 63;

    /** An advisory lock has a number for a name. */
    private static final String LOCK_KEY = "('x' || left(md5(?::text), 15))::bit(60)::bigint";

    private static final Pattern QUOTED_VALUE = Pattern.compile("(?s)(:|^value) \".*\"");

    /** The driver would log any other url, with any password in it. */
    private static final Pattern URL = Pattern.compile("jdbc:postgresql://[^/?]+/[^/?]*(\\?.*)?");

    private static final Pattern ZERO_DATE = Pattern.compile("0000-00-00( 00:00:00(\\.0+)?)?");
    private static final Pattern DECIMAL = Pattern.compile("decimal(\\(\\d+,\\d+\\)).*");

    @Override
    public Map<String, String> defaultProperties(int hosts) {
        return Map.of(
                "stringtype", "unspecified",
                // Hardly any statement comes twice.
                "prepareThreshold", "0",
                "preparedStatementCacheQueries", "0",
                "logServerErrorDetail", "false",
                "ApplicationName", "duckula",
                "tcpKeepAlive", "true",
                "connectTimeout", "30",
                "socketTimeout", "600");
    }

    @Override
    public Map<String, String> tlsProperties(TlsMode mode, PemFiles files) {
        Map<String, String> properties = new HashMap<>();
        properties.compute("sslmode", (name, none) -> switch (mode) {
            case DISABLED -> "disable";
            // The driver's default, which its property ssl can raise.
            case PREFERRED -> null;
            case REQUIRED -> "require";
            case VERIFY_CA -> "verify-ca";
            case VERIFY_IDENTITY -> "verify-full";
        });
        properties.compute("sslrootcert", (name, none) -> files.ca());
        properties.compute("sslcert", (name, none) -> files.cert());
        properties.compute("sslkey", (name, none) -> files.key());
        return properties;
    }

    @Override
    public Optional<TlsMode> tlsMode(String url, Properties properties) {
        Properties all = URL.matcher(url).matches() ? org.postgresql.Driver.parseURL(url, properties) : null;
        try {
            return all == null
                    ? Optional.empty()
                    : Optional.of(
                            switch (SslMode.of(all)) {
                                case DISABLE -> TlsMode.DISABLED;
                                case ALLOW, PREFER -> TlsMode.PREFERRED;
                                case REQUIRE -> TlsMode.REQUIRED;
                                case VERIFY_CA -> TlsMode.VERIFY_CA;
                                case VERIFY_FULL -> TlsMode.VERIFY_IDENTITY;
                            });
        } catch (PSQLException malformed) {
            return Optional.empty();
        }
    }

    /** The detail of an error lists whole rows, and its context the statement. */
    @Override
    public String reason(SQLException failure) {
        ServerErrorMessage error = failure instanceof PSQLException answer ? answer.getServerErrorMessage() : null;
        String message = String.valueOf(error == null ? failure.getMessage() : error.getMessage());
        return QUOTED_VALUE.matcher(message).replaceFirst("$1 \"...\"");
    }

    @Override
    public Connection connect(String url, Properties properties) throws SQLException {

        if (!URL.matcher(url).matches()) {
            throw new OptionException("url", "The JDBC url is malformed.", "Write jdbc:postgresql://HOST:PORT/DB.");
        }
        return new org.postgresql.Driver().connect(url, properties);
    }

    @Override
    public String sessionSettings() {
        return "SET TIME ZONE 'UTC'";
    }

    @Override
    public String sessionFacts() {
        return "SELECT current_schema(), 1 << 30";
    }

    @Override
    public Server identify(Connection connection) throws SQLException {
        String identity = "";
        try (java.sql.Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(
                        "SELECT system_identifier || '|' || current_database() FROM pg_control_system()")) {
            row.next();
            identity = row.getString(1);
        } catch (SQLException e) {
            // A hosted server may withhold the function, and one that only speaks the protocol may lack it.
            if (!connection.isValid(0)) {
                throw e;
            }
        }
        return new Server(identity, PostgresDialect::truncate, false);
    }

    /** The server cuts a longer name short without an error. */
    private static String truncate(String name) {
        CharBuffer characters = CharBuffer.wrap(name);
        UTF_8.newEncoder().encode(characters, ByteBuffer.allocate(NAME_BYTES), true);
        return name.substring(0, characters.position());
    }

    @Override
    public String columnsQuery() {
        return """
                SELECT table_schema, table_name, column_name, udt_name, data_type, '', '',
                  COALESCE(numeric_scale, datetime_precision, -1), is_generated = 'ALWAYS'
                FROM information_schema.columns WHERE table_schema IN (%s) AND table_name IN (%s) ORDER BY ordinal_position""";
    }

    @Override
    public String uniqueKeysQuery() {
        return """
                SELECT n.nspname, t.relname, i.indexrelid::text, a.attname
                FROM pg_index i JOIN pg_class t ON t.oid = i.indrelid JOIN pg_namespace n ON n.oid = t.relnamespace
                  JOIN pg_attribute a ON a.attrelid = i.indrelid AND a.attnum = ANY (i.indkey[0:i.indnkeyatts - 1])
                WHERE n.nspname IN (%s) AND t.relname IN (%s) AND i.indisunique AND i.indpred IS NULL AND i.indexprs IS NULL
                ORDER BY array_position(i.indkey::int2[], a.attnum)""";
    }

    /** A TRUNCATE gives a table a new file. */
    @Override
    public String stampsQuery() {
        return """
                SELECT n.nspname, t.relname, t.oid || ' ' || t.relfilenode FROM pg_class t JOIN pg_namespace n ON n.oid = t.relnamespace
                WHERE n.nspname IN (%s) AND t.relname IN (%s)""";
    }

    @Override
    public String keyText(ColumnMapping field) {
        return asText(
                field.target().family().equals("timestamptz")
                        ? "(" + field.quoted() + " AT TIME ZONE 'UTC')"
                        : field.quoted());
    }

    @Override
    public String tryLock() {
        return "SELECT pg_try_advisory_lock(" + LOCK_KEY + ")::int";
    }

    @Override
    public String lockHolder() {
        return "SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND granted AND objsubid = 1"
                + " AND (classid::bigint << 32 | objid::bigint) = " + LOCK_KEY;
    }

    @Override
    public String endSession(long id) {
        return "SELECT pg_terminate_backend(" + id + ")";
    }

    @Override
    public String quote(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }

    @Override
    public void type(Sql sql, Column column, boolean inKey, JdbcSession session) {
        sql.append(typeOf(column));
    }

    private static String typeOf(Column column) {
        return switch (column.type()) {
            case TINYINT, YEAR -> "smallint";
            case SMALLINT -> column.unsigned() ? "integer" : "smallint";
            case MEDIUMINT -> "integer";
            case INT -> column.unsigned() ? "bigint" : "integer";
            case BIGINT -> column.unsigned() ? "numeric(20)" : "bigint";
            case BIT -> "numeric(20)";
            case DECIMAL -> {
                Matcher declared = DECIMAL.matcher(column.declaredType());
                yield "numeric" + (declared.matches() ? declared.group(1) : "");
            }
            case FLOAT -> "real";
            case DOUBLE -> "double precision";
            case DATE -> "date";
            case TIME -> "interval";
            case DATETIME -> "timestamp";
            case TIMESTAMP -> "timestamptz";
            case JSON -> "json";
            default -> column.type().isBinary() ? "bytea" : "text";
        };
    }

    @Override
    public String keyPart(Column column, int keyColumns) {
        return quote(column.name());
    }

    @Override
    public void literal(Sql sql, ColumnMapping field, Row row) {
        ColumnType type = field.source().type();
        if (type.isBinary()) {
            sql.bind(row.bytes(field.index()));
            return;
        }
        String text = type == ColumnType.TIMESTAMP ? Timestamps.inUtc(row, field.index()) : row.text(field.index());
        String family = field.target().family();
        boolean dated = family.equals("date") || family.startsWith("timestamp");
        sql.bind(dated && ZERO_DATE.matcher(text).matches() ? "-infinity" : text);
    }

    @Override
    public void identical(Sql sql, ColumnMapping field, Row row) {
        // The type json has no equality.
        boolean json = field.target().family().equals("json");
        literal(sql.append((json ? asText(field.quoted()) : field.quoted()) + "="), field, row);
    }

    @Override
    public String asText(String quotedColumn) {
        return quotedColumn + "::text";
    }

    @Override
    public void upsert(Sql sql, TableMapping mapping, List<ColumnMapping> fields, List<Row> rows) {
        if (mapping.otherKeys().isEmpty()) {
            insert(sql, mapping, fields, rows);
            return;
        }
        for (Row row : rows) {
            mapping.otherKeys().forEach(otherKey -> removeRival(sql, mapping, otherKey, row));
            insert(sql, mapping, fields, List.of(row));
        }
    }

    private void removeRival(Sql sql, TableMapping mapping, Set<String> otherKey, Row row) {
        List<ColumnMapping> fields = mapping.fields().stream()
                .filter(field -> otherKey.contains(field.target().name()) && row.hasValue(field.index()))
                .toList();
        if (fields.size() == otherKey.size()) {
            match(sql.next("DELETE FROM " + mapping.quoted() + " WHERE "), fields, row);
            match(sql.append(" AND NOT "), mapping.key(), row);
        }
    }

    private void insert(Sql sql, TableMapping mapping, List<ColumnMapping> fields, List<Row> rows) {
        rows(sql.next("INSERT INTO " + mapping.quoted()), fields, "OVERRIDING SYSTEM VALUE VALUES", rows);
        List<ColumnMapping> others =
                fields.stream().filter(field -> !mapping.key().contains(field)).toList();
        sql.append(" ON CONFLICT (")
                .join(mapping.key(), ",", field -> sql.append(field.quoted()))
                .append(others.isEmpty() ? ") DO NOTHING" : ") DO UPDATE SET ")
                .join(others, ",", field -> sql.append(field.quoted() + "=EXCLUDED." + field.quoted()));
    }
}
