package io.duckula.jdbc;

import io.duckula.plugin.OptionException;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Row;
import io.duckula.tls.PemFiles;
import io.duckula.tls.TlsMode;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.mariadb.jdbc.Configuration;

/** MySQL and MariaDB, both through MariaDB's driver. */
final class MysqlDialect implements Dialect {
    private static final String LAX = "SET sql_mode='NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES'";

    /** Takes every date that a source may hold, but cuts no value short. */
    private static final String STRICT = "SET sql_mode='NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES,STRICT_ALL_TABLES'";

    /** InnoDB's limit for a key, in characters of four bytes, less some room for other columns. */
    private static final int KEY_CHARACTERS = 750;

    /** The server cuts these short or spells them its own way, and may take them from any row that a statement met. */
    private static final Pattern QUOTED_VALUE =
            Pattern.compile("(?s)(entry|value:?|string:?|near) '(?:.*'(?= for (?:key|column|function)| at line)|.*)");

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

    /** Foreign keys are off, because a replay meets them out of order, and a REPLACE must not cascade. */
    @Override
    public String sessionSettings() {
        return STRICT + ", time_zone='+00:00', foreign_key_checks=0, net_write_timeout=3600";
    }

    @Override
    public String sessionFacts() {
        return "SELECT DATABASE(), @@max_allowed_packet";
    }

    @Override
    public Server identify(Connection connection) throws SQLException {
        Map<String, String> variables = new HashMap<>();
        try (java.sql.Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(
                        "SHOW GLOBAL VARIABLES WHERE Variable_name IN ('lower_case_table_names', '"
                                + String.join("', '", IDENTITY) + "')")) {
            while (rows.next()) {
                variables.put(rows.getString(1), rows.getString(2));
            }
        }
        String folding = variables.getOrDefault("lower_case_table_names", "0");
        return new Server(
                IDENTITY.stream().map(name -> variables.getOrDefault(name, "")).collect(Collectors.joining("|")),
                name -> folding.equals("1") ? name.toLowerCase(Locale.ROOT) : name,
                !folding.equals("0"));
    }

    @Override
    public String columnsQuery() {
        return """
                SELECT TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME, DATA_TYPE, COLUMN_TYPE,
                  COALESCE(CHARACTER_SET_NAME, ''), COALESCE(COLLATION_NAME, ''),
                  COALESCE(CAST(COALESCE(NUMERIC_SCALE, DATETIME_PRECISION) AS SIGNED), -1), INSTR(EXTRA, ' GENERATED') > 0
                FROM information_schema.COLUMNS WHERE TABLE_SCHEMA IN (%s) AND TABLE_NAME IN (%s) ORDER BY ORDINAL_POSITION""";
    }

    @Override
    public String uniqueKeysQuery() {
        return """
                SELECT TABLE_SCHEMA, TABLE_NAME, INDEX_NAME, COALESCE(COLUMN_NAME, '') FROM information_schema.STATISTICS
                WHERE TABLE_SCHEMA IN (%s) AND TABLE_NAME IN (%s) AND NON_UNIQUE = 0 ORDER BY SEQ_IN_INDEX""";
    }

    @Override
    public String stampsQuery() {
        return """
                SELECT TABLE_SCHEMA, TABLE_NAME, CONCAT_WS(CHAR(10 USING utf8mb4), @@server_id, CREATE_TIME)
                FROM information_schema.TABLES WHERE TABLE_SCHEMA IN (%s) AND TABLE_NAME IN (%s)""";
    }

    @Override
    public String keyText(ColumnMapping field) {
        // As a double, a FLOAT is printed with enough digits to find it by.
        return asText(
                List.of("bit", "float").contains(field.target().family())
                        ? field.quoted() + (field.target().family().equals("bit") ? "+0" : "+0E0")
                        : field.quoted());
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
    public void type(Sql sql, Column column, boolean inKey, JdbcSession session) {
        MysqlTypes.write(sql, column, inKey, session);
    }

    @Override
    public String keyPart(Column column, int keyColumns) {
        boolean needsPrefix = column.type() == ColumnType.TEXT || column.type() == ColumnType.BLOB;
        int most = column.declaredType().startsWith("tiny") ? 63 : KEY_CHARACTERS / keyColumns;
        return quote(column.name()) + (needsPrefix ? "(" + most + ")" : "");
    }

    @Override
    public void literal(Sql sql, ColumnMapping field, Row row) {
        MysqlValues.write(sql, field, row);
    }

    @Override
    public void identical(Sql sql, ColumnMapping field, Row row) {
        MysqlValues.writeIdentical(sql, field, row);
    }

    @Override
    public String asText(String quotedColumn) {
        return "CONVERT(" + quotedColumn + " USING utf8mb4)";
    }

    @Override
    public void upsert(Sql sql, TableMapping mapping, List<ColumnMapping> fields, List<Row> rows) {
        List<ColumnMapping> enums = fields.stream()
                .filter(field -> field.source().type() == ColumnType.ENUM)
                .toList();
        int start = 0;
        for (int index = 0; index < rows.size(); index++) {
            Row row = rows.get(index);
            if (enums.stream().anyMatch(field -> MysqlValues.isErrorValue(field, row))) {
                insert(sql, mapping, fields, rows.subList(start, index));
                insert(sql.next(LAX), mapping, fields, List.of(row));
                sql.next(STRICT);
                start = index + 1;
            }
        }
        insert(sql, mapping, fields, rows.subList(start, rows.size()));
    }

    /** ON DUPLICATE KEY would update whichever row it meets first, so it serves only where there is one key. */
    private void insert(Sql sql, TableMapping mapping, List<ColumnMapping> fields, List<Row> rows) {
        if (rows.isEmpty()) {
            return;
        }
        boolean replace = !mapping.otherKeys().isEmpty();
        rows(sql.next(replace ? "REPLACE INTO " : "INSERT INTO ").append(mapping.quoted()), fields, "VALUES", rows);
        if (!replace) {
            // The key too, which may be equal to the stored one and yet have other bytes.
            sql.append(" ON DUPLICATE KEY UPDATE ")
                    .join(fields, ",", field -> sql.append(field.quoted() + "=VALUES(" + field.quoted() + ")"));
        }
    }
}
