package io.duckula.serializer.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.serializer.Message;
import io.duckula.plugin.serializer.Serializer;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.testing.SharedServers;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pipes scripts through the real client, into a session whose settings are all wrong for them. */
class SqlScriptIT {
    private static final String HOSTILE_SESSION =
            "SET NAMES latin1; SET time_zone = '+05:30'; SET sql_mode = 'TRADITIONAL,NO_BACKSLASH_ESCAPES,ANSI_QUOTES';\n";
    private static final String NAME = "odd `name'; -- \\名 x";

    private final MysqlServer mysql = SharedServers.mysql();
    private final String database = SharedServers.uniqueName("script");
    private final String table = database + "." + Literals.identifier(NAME);

    /** A column, and values for it that a careless statement would confuse or damage. */
    private record Sample(String definition, ColumnType type, String... values) {}

    private List<Sample> samples() {
        List<Sample> samples = new ArrayList<>(List.of(
                new Sample("BIGINT UNSIGNED", ColumnType.BIGINT, "18446744073709551615", "18446744073709551614", "0"),
                new Sample("INT(5) ZEROFILL", ColumnType.INT, "42", "0"),
                new Sample("DECIMAL(65,30)", ColumnType.DECIMAL, "-1.000000000000000000000000000001", "-1"),
                new Sample("FLOAT", ColumnType.FLOAT, "0.1", "3.4028234e38", "1e-45", "16777216", "7.038531e-26"),
                new Sample("FLOAT(10,2)", ColumnType.FLOAT, "19.99", "131072.125", "131072.32"),
                new Sample("DOUBLE", ColumnType.DOUBLE, "0.1e0 + 0.2e0", "0.3", "1.7976931348623157e308", "5e-324"),
                new Sample("DOUBLE(16,4)", ColumnType.DOUBLE, "-123456789012.3456", "-0.07", "1.1"),
                new Sample("BIT(64)", ColumnType.BIT, "18446744073709551615", "1"),
                new Sample("YEAR", ColumnType.YEAR, "0", "2000"),
                new Sample("DATE", ColumnType.DATE, "'0000-00-00'", "'2024-02-31'", "'2024-00-10'"),
                new Sample("DATETIME(6)", ColumnType.DATETIME, "0", "'2023-02-30 01:02:03.000004'"),
                new Sample("TIME(2)", ColumnType.TIME, "'-838:59:59'", "'-00:00:00.01'"),
                new Sample(
                        "TIMESTAMP(3) NULL ON UPDATE CURRENT_TIMESTAMP(3)",
                        ColumnType.TIMESTAMP,
                        "0",
                        "'2024-11-03 06:30:00.5'"),
                new Sample(
                        "VARCHAR(40)",
                        ColumnType.VARCHAR,
                        "'a'",
                        "'A'",
                        "'a '",
                        "'á'",
                        "''",
                        "'😀'",
                        "'\\\\''; SELECT 1; -- '",
                        "'\\r\\n\\t\\\\G'",
                        "_utf8mb4 X'001b1a27'"),
                new Sample("CHAR(9) CHARACTER SET latin1", ColumnType.CHAR, "'€é'", "'€É'", "X'81'"),
                new Sample("TEXT CHARACTER SET gbk", ColumnType.TEXT, "'数据'", "X'955C27'"),
                new Sample("VARCHAR(9) CHARACTER SET utf16", ColumnType.VARCHAR, "'😀'", "'a'"),
                new Sample("BINARY(3)", ColumnType.BINARY, "X'00'", "X'5C27'"),
                new Sample("BLOB", ColumnType.BLOB, "''", "X'FF000D0A'"),
                new Sample("ENUM('2', '1', 'it''s')", ColumnType.ENUM, "0", "1", "2", "3"),
                new Sample("SET('2', '1')", ColumnType.SET, "0", "1", "3"),
                new Sample("JSON", ColumnType.JSON, "'null'", "'[1]'", "'[1.5]'", "'{\"a\\\\\"\": \"\\\\n😀\"}'"),
                new Sample("GEOMETRY", ColumnType.GEOMETRY, "ST_GeomFromText('POINT(1 2)', 4326)", "POINT(1, 2)")));
        if (mysql.queryString("SELECT VERSION()").startsWith("9.")) {
            samples.add(new Sample(
                    "VECTOR(2)", ColumnType.VECTOR, "STRING_TO_VECTOR('[1,2]')", "STRING_TO_VECTOR('[0.1,2]')"));
        }
        return samples;
    }

    @BeforeEach
    void createDatabase() {
        mysql.execute("CREATE DATABASE " + database);
    }

    /** Each row has one value that is not NULL, so that in the keyless table nothing else tells it from its neighbours. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void everyTypeIsFoundAndRestoredExactly(boolean keyed) {
        List<Sample> samples = samples();
        List<Column> columns =
                new ArrayList<>(List.of(Column.builder("id", ColumnType.INT).build()));
        StringJoiner definitions = new StringJoiner(", ").add(keyed ? "id INT AUTO_INCREMENT PRIMARY KEY" : "id INT");
        List<String> inserts = new ArrayList<>();
        for (Sample sample : samples) {
            String name = "c`" + columns.size();
            columns.add(Column.builder(name, sample.type())
                    .declaredType(sample.definition())
                    .build());
            definitions.add(Literals.identifier(name) + " " + sample.definition());
            for (String value : sample.values()) {
                inserts.add("INSERT INTO %s (id, %s) VALUES (%s, %s)"
                        .formatted(table, Literals.identifier(name), keyed ? inserts.size() : 0, value));
            }
        }
        columns.add(Column.builder("next", ColumnType.INT).generated(true).build());
        definitions.add("next INT AS (`c``2` + 1) VIRTUAL");
        if (!keyed) {
            inserts.add(inserts.get(0));
        }
        inserts.add(0, "CREATE TABLE " + table + " (" + definitions + ")");
        inserts.add(0, "SET sql_mode = 'NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES'");
        mysql.execute(inserts.toArray(String[]::new));
        Table model = Table.builder(database, NAME)
                .columns(columns)
                .key(keyed ? List.of(0) : List.of())
                .build();
        List<List<String>> original = contents(model);
        List<Change> changes = changes(model, original);

        run(SqlSerializer.redoing(), changes);
        assertThat(contents(model)).hasSize(original.size() / 2).doesNotContainAnyElementsOf(original);
        Collections.reverse(changes);
        run(SqlSerializer.undoing(), changes);
        assertThat(contents(model)).containsExactlyInAnyOrderElementsOf(original);
    }

    /** Deletes or renumbers every row, the last first, so that a loose match would hit an earlier row. */
    private static List<Change> changes(Table model, List<List<String>> rows) {
        List<Change> changes = new ArrayList<>();
        for (int i = rows.size() - 1; i >= 0; i--) {
            String[] values = rows.get(i).toArray(String[]::new);
            Row before = Row.of(model, values);
            values[0] = String.valueOf(1000 + i);
            changes.add(changes.size() % 2 == 0 ? change(before, null) : change(before, Row.of(model, values)));
        }
        return changes;
    }

    @Test
    void aKeyChangeCascadesBack() {
        assumeTrue(mysql.build().isMysql8OrLater(), "needs the hint SET_VAR");
        mysql.execute(
                "USE " + database,
                "CREATE TABLE parent (id INT PRIMARY KEY)",
                "CREATE TABLE child (id INT, FOREIGN KEY (id) REFERENCES parent (id) ON UPDATE CASCADE)",
                "INSERT INTO parent VALUES (1)",
                "INSERT INTO child VALUES (1)",
                "UPDATE parent SET id = 2");
        Table parent = Table.builder(database, "parent")
                .columns(List.of(Column.builder("id", ColumnType.INT).build()))
                .key(List.of(0))
                .build();

        run(SqlSerializer.undoing(), List.of(change(Row.of(parent, "1"), Row.of(parent, "2"))));

        assertThat(mysql.queryLong("SELECT id FROM " + database + ".child")).isEqualTo(1);
    }

    private static Change change(Row before, Row after) {
        return Change.of(after == null ? Operation.DELETE : Operation.UPDATE, before, after, Origin.of(0, "", ""), 1);
    }

    /** Every row as the server prints it. */
    private List<List<String>> contents(Table model) {
        String select = model.columns().stream().map(SqlScriptIT::hexOfText).collect(Collectors.joining(", "));
        List<List<String>> rows = mysql.query("SELECT " + select + " FROM " + table);
        for (List<String> row : rows) {
            for (int i = 0; i < row.size(); i++) {
                if (row.get(i) != null) {
                    byte[] bytes = HexFormat.of().parseHex(row.get(i));
                    row.set(
                            i,
                            model.columns().get(i).type().isBinary()
                                    ? Base64.getEncoder().encodeToString(bytes)
                                    : new String(bytes, UTF_8));
                }
            }
        }
        return rows;
    }

    private static String hexOfText(Column column) {
        String name = Literals.identifier(column.name());
        // A plain FLOAT prints only six digits.
        String value = column.type() == ColumnType.BIT
                ? name + " + 0"
                : column.declaredType().equals("FLOAT") ? name + " + 0e0" : name;
        return column.type().isBinary() ? "HEX(" + name + ")" : "HEX(CONVERT(" + value + " USING utf8mb4))";
    }

    private void run(Serializer serializer, List<Change> changes) {
        List<Message> messages = new ArrayList<>(serializer.preamble());
        changes.forEach(change -> serializer.write(change, messages::add));
        List<String> lines = messages.stream()
                .map(message -> new String(message.value(), UTF_8))
                .toList();
        assertThat(lines).allSatisfy(line -> assertThat(line).endsWith(";").doesNotContainPattern("\\p{Cntrl}"));

        assertThat(mysql.runScript(database, (HOSTILE_SESSION + String.join("\n", lines)).getBytes(UTF_8)))
                .isEmpty();
    }
}
