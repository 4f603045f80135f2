package io.duckula.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.plugin.BadRowException;
import io.duckula.plugin.OptionException;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.Row;
import io.duckula.tls.PemFiles;
import io.duckula.tls.TlsMode;
import java.math.BigDecimal;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HexFormat;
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

    /** A type of the source's own has a dot. Nothing else becomes SQL, nor a type whose values name the source's objects. */
    private static final Pattern BUILT_IN =
            Pattern.compile("(?!reg)[a-z][a-z0-9 ]*(\\(\\d+(,-?\\d+)?\\))?( with(out)? time zone)?(\\[])?");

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

    /** As the server's own replication does, it leaves triggers and foreign keys out, if the user may. */
    @Override
    public String sessionSettings(boolean firesTriggers) {
        return "SET TIME ZONE 'UTC'; SET IntervalStyle = postgres; SET extra_float_digits = 3; SET bytea_output = hex; SET lock_timeout = '"
                + LOCK_SECONDS + "s'"
                + (firesTriggers
                        ? ""
                        : "; DO 'BEGIN SET session_replication_role = replica; EXCEPTION WHEN insufficient_privilege THEN NULL; END'");
    }

    @Override
    public String sessionFacts() {
        return "SELECT current_schema(), 1 << 30";
    }

    @Override
    public Server identify(Connection connection) throws SQLException {
        Server.requireVersion(connection.getMetaData(), 12, 0);
        String identity = "";
        String lineage = "";
        try (java.sql.Statement statement = connection.createStatement();
                // A promoted standby has its new timeline in the second of these until its first checkpoint.
                ResultSet row = statement.executeQuery("""
                        SELECT system_identifier || '|' || current_database(),
                          system_identifier || '/' || greatest(timeline_id, min_recovery_end_timeline)
                        FROM pg_control_system(), pg_control_checkpoint(), pg_control_recovery()""")) {
            row.next();
            identity = row.getString(1);
            lineage = row.getString(2);
        } catch (SQLException e) {
            // A hosted server may withhold the function, and one that only speaks the protocol may lack it.
            if (!connection.isValid(0)) {
                throw e;
            }
        }
        return new Server(identity, lineage, PostgresDialect::truncate, false, Set.of());
    }

    /** The server cuts a longer name short without an error. */
    static String truncate(String name) {
        CharBuffer characters = CharBuffer.wrap(name);
        UTF_8.newEncoder().encode(characters, ByteBuffer.allocate(NAME_BYTES), true);
        return name.substring(0, characters.position());
    }

    /** A domain counts as the type under it. */
    @Override
    public String columnsQuery() {
        return """
            SELECT n.nspname, t.relname, attname,
              CASE base.typtype WHEN 'e' THEN 'enum' ELSE format_type(base.oid, CASE own.typtype WHEN 'd' THEN own.typtypmod ELSE atttypmod END) END, '',
              CASE WHEN base.typname = 'citext' THEN 'citext' WHEN NOT collisdeterministic THEN collname ELSE '' END, NOT attnotnull,
              CASE WHEN attgenerated = 's' THEN 'STORED' WHEN attgenerated = 'v' THEN 'VIRTUAL' WHEN attidentity = 'a' THEN 'IDENTITY'
                WHEN atthasdef OR attidentity = 'd' OR own.typdefault IS NOT NULL THEN 'DEFAULT' ELSE 'NOTHING' END,
              '', COALESCE(col_description(t.oid, attnum), '')
            FROM pg_attribute JOIN pg_class t ON t.oid = attrelid JOIN pg_namespace n ON n.oid = t.relnamespace
              JOIN pg_type own ON own.oid = atttypid JOIN pg_type base ON base.oid = COALESCE(NULLIF(own.typbasetype, 0), own.oid)
              LEFT JOIN pg_collation c ON c.oid = attcollation
            WHERE n.nspname IN (%s) AND t.relname IN (%s) AND t.relkind IN ('r', 'p', 'v', 'f') AND attnum > 0 AND NOT attisdropped ORDER BY attnum""";
    }

    @Override
    public String uniqueKeysQuery() {
        return """
            SELECT n.nspname, t.relname, x.relname, i.indisprimary, a.attname, 0
            FROM pg_index i JOIN pg_class t ON t.oid = i.indrelid JOIN pg_class x ON x.oid = i.indexrelid JOIN pg_namespace n ON n.oid = t.relnamespace
              JOIN pg_attribute a ON a.attrelid = i.indrelid AND a.attnum = ANY (i.indkey[0:i.indnkeyatts - 1])
            WHERE n.nspname IN (%s) AND t.relname IN (%s) AND i.indisunique AND i.indpred IS NULL AND i.indexprs IS NULL
            ORDER BY array_position(i.indkey::int2[], a.attnum)""";
    }

    /** A foreign key that acts on a delete is a trigger too. One that is enabled for replicas is meant to fire. */
    @Override
    public String triggersQuery() {
        return """
            SELECT DISTINCT n.nspname, t.relname, CASE WHEN tgisinternal AND contype = 'f' THEN conname ELSE tgname END
            FROM pg_trigger JOIN pg_class t ON t.oid IN (tgrelid, pg_partition_root(tgrelid)) JOIN pg_namespace n ON n.oid = t.relnamespace
              LEFT JOIN pg_constraint c ON c.oid = tgconstraint
            WHERE n.nspname IN (%s) AND t.relname IN (%s) AND tgenabled = 'O' AND current_setting('session_replication_role') <> 'replica'
              AND (NOT tgisinternal OR (confrelid = tgrelid AND confdeltype IN ('c', 'n', 'd'))) ORDER BY 3""";
    }

    @Override
    public boolean showsTriggers(JdbcSession session, TargetName table) {
        return true;
    }

    /** A TRUNCATE gives a table a new file. */
    @Override
    public String stampsQuery() {
        return """
                SELECT n.nspname, t.relname, t.oid || ' ' || t.relfilenode FROM pg_class t JOIN pg_namespace n ON n.oid = t.relnamespace
                WHERE n.nspname IN (%s) AND t.relname IN (%s)""";
    }

    /** A cast to text would add a mask to an inet, and take the blanks from a char. */
    @Override
    public String printed(ColumnMapping field) {
        return field.to().kind().isBytes() || field.plain()
                ? field.quoted()
                : "CASE num_nulls(" + field.quoted() + ") WHEN 0 THEN format('%s', " + field.quoted() + ") END";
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
    public String type(Column column, int keyColumns, Server server) {
        return typeOf(column);
    }

    @Override
    public String largestType(boolean bytes) {
        return bytes ? "bytea" : "text";
    }

    @Override
    public String create(TargetName table, List<NewColumn> columns, List<NewColumn> key) {
        return new PostgresDdl(this).create(table, columns, key);
    }

    @Override
    public String alter(TablePlan plan) {
        return new PostgresDdl(this).alter(plan);
    }

    @Override
    public String rename(TargetName from, TargetName to) {
        return new PostgresDdl(this).rename(from, to);
    }

    @Override
    public String grantFor(TargetName table, SQLException denial) {
        String reason = reason(denial);
        return "Run, with the user's own name: "
                + (reason.contains("owner")
                        ? "ALTER TABLE " + table.quoted(this) + " OWNER TO USER;"
                        : "GRANT CREATE ON "
                                + (reason.contains("for database")
                                        ? "DATABASE " + quote(reason.replaceFirst(".*for database ", ""))
                                        : "SCHEMA " + quote(table.schema()))
                                + " TO USER;");
    }

    @Override
    public Optional<ColumnMapping> refusedColumn(JdbcSession session, TableMapping mapping, Row row) {
        for (ColumnMapping field : mapping.fields()) {
            // The union gives the value the column's type, and the cast checks that type's size.
            Sql sql =
                    Sql.of("SELECT " + field.quoted() + " FROM " + mapping.quoted() + " WHERE false UNION ALL SELECT ");
            try {
                value(sql, field, row);
                session.exists(
                        field.to().kind() == TypeKind.ENUM
                                ? sql
                                : sql.append("::" + field.target().declared()));
            } catch (BadRowException refused) {
                return Optional.of(field);
            }
        }
        return Optional.empty();
    }

    private static String typeOf(Column column) {
        if (column.sqlDialect().equals(Column.POSTGRESQL)
                && BUILT_IN.matcher(column.declaredType()).matches()) {
            return column.declaredType();
        }
        return switch (column.logicalType()) {
            case BOOLEAN -> "boolean";
            case ARRAY -> "text[]";
            default -> typeOfFamily(column);
        };
    }

    private static String typeOfFamily(Column column) {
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
    public void literal(Sql sql, ColumnMapping field, Row row) {
        sql.bind(field.to().kind().isBytes() ? Conversion.of(field, row) : textOf(field, row));
    }

    /** What the server is given for a value that is not NULL. */
    static String textOf(ColumnMapping field, Row row) {
        Object value = field.plain() ? row.text(field.index()) : Conversion.of(field, row);
        if (value instanceof byte[] bytes) {
            return "\\x" + HexFormat.of().formatHex(bytes);
        }
        return value instanceof BigDecimal number ? number.toPlainString() : value.toString();
    }

    @Override
    public void identical(Sql sql, ColumnMapping field, Row row) {
        literal(sql.append(exactText(field.quoted()) + "="), field, row);
    }

    private static String exactText(String column) {
        return column + "::text COLLATE \"C\"";
    }

    @Override
    public void upsert(Sql sql, TableMapping mapping, List<ColumnMapping> fields, List<Row> rows) {
        rows(
                sql.next("INSERT INTO " + mapping.quoted() + " AS stored"),
                fields,
                "OVERRIDING SYSTEM VALUE VALUES",
                rows);
        List<ColumnMapping> loose = mapping.looseKey();
        List<ColumnMapping> others = fields.stream()
                .filter(field -> !field.inKey() || loose.contains(field))
                .toList();
        sql.append(" ON CONFLICT (")
                .join(mapping.key(), ",", field -> sql.append(field.quoted()))
                .append(others.isEmpty() ? ") DO NOTHING" : ") DO UPDATE SET ")
                .join(others, ",", field -> sql.append(field.quoted() + "=EXCLUDED." + field.quoted()));
        if (!loose.isEmpty()) {
            // Meeting a row whose key is spelt otherwise must be an error, and a division by zero is one.
            sql.append(" WHERE 1/(")
                    .join(
                            loose,
                            " AND ",
                            field -> sql.append(exactText("stored." + field.quoted()) + "="
                                    + exactText("EXCLUDED." + field.quoted())))
                    .append(")::int=1");
        }
    }

    @Override
    public String ddlSettings() {
        return "SET LOCAL statement_timeout = 0";
    }
}
