package io.duckula.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.plugin.OptionException;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.Row;
import io.duckula.tls.PemFiles;
import io.duckula.tls.TlsMode;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.mariadb.jdbc.Configuration;

/** MySQL and MariaDB, both through MariaDB's driver. */
final class MysqlDialect implements Dialect {

    /** The server cuts these short or spells them its own way, and may take them from any row that a statement met. */
    private static final Pattern QUOTED_VALUE =
            Pattern.compile("(?s)(entry|value:?|string:?|near) '(?:.*'(?= for (?:key|column|function)| at line)|.*)");

    private static final Pattern DENIED = Pattern.compile("([A-Z, ]+) command denied");

    private static final List<String> IDENTITY =
            List.of("server_uuid", "server_uid", "server_id", "hostname", "port", "datadir");

    @Override
    public Map<String, String> defaultProperties(int hosts) {
        return Map.of(
                // The job does the retrying, and shows the outage meanwhile.
                "retriesAllDown",
                Integer.toString(hosts),
                "allowMultiQueries",
                "true",
                "allowLocalInfile",
                "false",
                "allowPublicKeyRetrieval",
                "true",
                "connectTimeout",
                "30000",
                "socketTimeout",
                "600000");
    }

    @Override
    public Map<String, String> tlsProperties(TlsMode mode, PemFiles files) {
        if (files.cert() != null) {
            throw new OptionException(
                    "tls.cert",
                    "The MySQL driver cannot read tls.cert and tls.key.",
                    "Put both into a PKCS#12 file, and set the properties keyStore and keyStorePassword.");
        }
        Map<String, String> properties = new HashMap<>();
        properties.put(
                "sslMode",
                switch (mode) {
                    case DISABLED -> "disable";
                    case PREFERRED, REQUIRED -> "trust";
                    case VERIFY_CA -> "verify-ca";
                    case VERIFY_IDENTITY -> "verify-full";
                });
        properties.compute("serverSslCert", (name, none) -> files.ca());
        return properties;
    }

    @Override
    public Optional<TlsMode> tlsMode(String url, Properties properties) {
        try {
            return Optional.of(
                    switch (Configuration.parse(forDriver(url), properties).sslMode()) {
                        case DISABLE -> TlsMode.DISABLED;
                        case TRUST -> TlsMode.REQUIRED;
                        case VERIFY_CA -> TlsMode.VERIFY_CA;
                        case VERIFY_FULL -> TlsMode.VERIFY_IDENTITY;
                        default -> TlsMode.PREFERRED;
                    });
        } catch (SQLException malformed) {
            return Optional.empty();
        }
    }

    private static String forDriver(String url) {
        return url.replaceFirst("^jdbc:mysql:", "jdbc:mariadb:");
    }

    @Override
    public String reason(SQLException failure) {
        if (String.valueOf(failure.getMessage()).contains("(" + MysqlUpsert.OVERFLOWING + " + ")) {
            return "Another row has the same values in one of the table's unique keys";
        }
        return QUOTED_VALUE
                .matcher(String.valueOf(failure.getMessage())
                        .replaceFirst("^\\(conn=\\d+\\) ", "")
                        .replaceFirst("(?s)\\nQuery is: .*", ""))
                .replaceFirst("$1 '...'");
    }

    @Override
    public Connection connect(String url, Properties properties) throws SQLException {
        return new org.mariadb.jdbc.Driver().connect(forDriver(url), properties);
    }

    /** Foreign keys are off, because a replay meets them out of order, and a row that moves must not cascade. */
    @Override
    public String sessionSettings(boolean firesTriggers) {
        return MysqlUpsert.STRICT
                + ", time_zone='+00:00', foreign_key_checks=0, net_write_timeout=3600, lock_wait_timeout="
                + LOCK_SECONDS + ", innodb_lock_wait_timeout=" + LOCK_SECONDS;
    }

    @Override
    public String sessionFacts() {
        return "SELECT DATABASE(), @@max_allowed_packet";
    }

    @Override
    public Server identify(Connection connection) throws SQLException {
        DatabaseMetaData product = connection.getMetaData();
        if (product.getDatabaseProductName().equals("MariaDB")) {
            Server.requireVersion(product, 10, 3);
        } else {
            Server.requireVersion(product, 5, 7);
        }
        Map<String, String> variables = new HashMap<>();
        try (java.sql.Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(
                        "SHOW GLOBAL VARIABLES WHERE Variable_name IN ('lower_case_table_names', '"
                                + String.join("', '", IDENTITY) + "')")) {
            while (rows.next()) {
                variables.put(rows.getString(1), rows.getString(2));
            }
        }
        Set<String> unpadded = new HashSet<>();
        try (java.sql.Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(
                        "SELECT COLLATION_NAME FROM information_schema.COLLATIONS WHERE COLLATION_NAME REGEXP '_(nopad|0900)_bin$'")) {
            while (rows.next()) {
                unpadded.add(rows.getString(1));
            }
        }
        String folding = variables.getOrDefault("lower_case_table_names", "0");
        return new Server(
                IDENTITY.stream().map(name -> variables.getOrDefault(name, "")).collect(Collectors.joining("|")),
                variables.getOrDefault(IDENTITY.get(0), ""),
                name -> folding.equals("1") ? name.toLowerCase(Locale.ROOT) : name,
                !folding.equals("0"),
                unpadded);
    }

    @Override
    public String columnsQuery() {
        return """
            SELECT TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME, COLUMN_TYPE, COALESCE(CHARACTER_SET_NAME, ''), COALESCE(COLLATION_NAME, ''), IS_NULLABLE = 'YES',
              CASE WHEN INSTR(EXTRA, 'VIRTUAL GENERATED') THEN 'VIRTUAL' WHEN INSTR(EXTRA, 'STORED GENERATED') THEN 'STORED'
                WHEN COLUMN_DEFAULT IS NULL AND INSTR(EXTRA, 'auto_increment') = 0 AND DATA_TYPE <> 'enum' THEN 'NOTHING' ELSE 'DEFAULT' END,
              COALESCE(GENERATION_EXPRESSION, ''), COLUMN_COMMENT
            FROM information_schema.COLUMNS WHERE TABLE_SCHEMA IN (%s) AND TABLE_NAME IN (%s) ORDER BY ORDINAL_POSITION""";
    }

    @Override
    public String uniqueKeysQuery() {
        return """
            SELECT TABLE_SCHEMA, TABLE_NAME, INDEX_NAME, INDEX_NAME = 'PRIMARY', COALESCE(COLUMN_NAME, ''), COALESCE(SUB_PART, 0)
            FROM information_schema.STATISTICS WHERE TABLE_SCHEMA IN (%s) AND TABLE_NAME IN (%s) AND NON_UNIQUE = 0 ORDER BY SEQ_IN_INDEX""";
    }

    @Override
    public String triggersQuery() {
        return """
            SELECT EVENT_OBJECT_SCHEMA, EVENT_OBJECT_TABLE, TRIGGER_NAME FROM information_schema.TRIGGERS
            WHERE EVENT_OBJECT_SCHEMA IN (%s) AND EVENT_OBJECT_TABLE IN (%s) ORDER BY TRIGGER_NAME""";
    }

    /** A right that comes from a role is not listed, which only costs the user speed. */
    @Override
    public boolean showsTriggers(JdbcSession session, TargetName table) {
        String granted =
                " WHERE PRIVILEGE_TYPE = 'TRIGGER' AND REPLACE(GRANTEE, CHAR(39 USING utf8mb4), '') = CURRENT_USER()";
        return session.exists(Sql.of(
                "SELECT 1 FROM information_schema.USER_PRIVILEGES" + granted
                        + " UNION SELECT 1 FROM information_schema.SCHEMA_PRIVILEGES" + granted
                        + " AND ? LIKE TABLE_SCHEMA"
                        + " UNION SELECT 1 FROM information_schema.TABLE_PRIVILEGES" + granted
                        + " AND TABLE_SCHEMA = ? AND TABLE_NAME = ?",
                table.schema(),
                table.schema(),
                table.table()));
    }

    @Override
    public String stampsQuery() {
        return """
                SELECT TABLE_SCHEMA, TABLE_NAME, CONCAT_WS(CHAR(10 USING utf8mb4), @@server_id, CREATE_TIME)
                FROM information_schema.TABLES WHERE TABLE_SCHEMA IN (%s) AND TABLE_NAME IN (%s)""";
    }

    @Override
    public String printed(ColumnMapping field) {
        TypeKind kind = field.to().kind();
        // The server prints six digits of a FLOAT. Where the source's are FLOATs too, all of their bits must agree.
        boolean allBits = kind == TypeKind.FLOAT && field.from().kind() == kind;
        return kind.isBytes()
                ? field.quoted()
                : "CONVERT(" + field.quoted() + (kind == TypeKind.BIT ? "+0" : allBits ? "+0E0" : "")
                        + " USING utf8mb4)";
    }

    @Override
    public String tryLock() {
        return "SELECT GET_LOCK(?, 0)";
    }

    @Override
    public String lockHolder() {
        return "SELECT IS_USED_LOCK(?)";
    }

    @Override
    public String endSession(long id) {
        return "KILL CONNECTION " + id;
    }

    @Override
    public String quote(String identifier) {
        return "`" + identifier.replace("`", "``") + "`";
    }

    @Override
    public String type(Column column, int keyColumns, Server server) {
        return MysqlTypes.of(column, keyColumns, server);
    }

    @Override
    public String largestType(boolean bytes) {
        return bytes ? "longblob" : "longtext CHARACTER SET utf8mb4";
    }

    @Override
    public String create(TargetName table, List<NewColumn> columns, List<NewColumn> key) {
        return new MysqlDdl(this).create(table, columns, key);
    }

    @Override
    public String alter(TablePlan plan) {
        return new MysqlDdl(this).alter(plan);
    }

    @Override
    public String rename(TargetName from, TargetName to) {
        return "RENAME TABLE " + from.quoted(this) + " TO " + to.quoted(this);
    }

    @Override
    public String grantFor(TargetName table, SQLException denial) {
        Matcher denied = DENIED.matcher(reason(denial));
        boolean named = denied.find();
        return "Run, with the account's own name and host: GRANT " + (named ? denied.group(1) : "CREATE") + " ON "
                + quote(table.schema()) + ".* TO USER;";
    }

    @Override
    public void literal(Sql sql, ColumnMapping field, Row row) {
        MysqlValues.write(sql, field, row);
    }

    @Override
    public void identical(Sql sql, ColumnMapping field, Row row) {
        sql.append("CAST(CONVERT(" + field.quoted() + " USING utf8mb4) AS BINARY)=")
                .bind(Conversion.of(field, row).toString().getBytes(UTF_8));
    }

    @Override
    public void upsert(Sql sql, TableMapping mapping, List<ColumnMapping> fields, List<Row> rows) {
        new MysqlUpsert(this, sql, mapping, fields).write(rows);
    }

    /** An ALTER needs the table's lock again at its end, and giving up then would waste all of its work. */
    @Override
    public String ddlSettings() {
        return "SET lock_wait_timeout=300";
    }
}
