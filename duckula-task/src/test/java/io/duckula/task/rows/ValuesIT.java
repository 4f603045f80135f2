package io.duckula.task.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Row;
import io.duckula.sandbox.MysqlBuild;
import io.duckula.task.rows.LoggedRows.Decoded;
import io.duckula.task.rows.RandomColumns.Definition;
import io.duckula.task.schema.ColumnSchema;
import io.duckula.task.schema.TableSchema;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Writes seeded random values on a real server, and requires the binlog and a dump to read as the server prints them. */
class ValuesIT {
    private static final long SEED = Long.getLong("duckula.seed", 1);
    private static final int ROWS = 120;
    private static final int PARTIAL_UPDATE = 39;

    private static Workbench bench;

    private final RandomColumns random = new RandomColumns(SEED);

    @BeforeAll
    static void start() {
        bench = new Workbench();
    }

    @AfterAll
    static void stop() {
        if (bench != null) {
            bench.close();
        }
    }

    @Test
    void numbers() {
        check(random.numbers(), "+00:00");
    }

    @Test
    void temporals() {
        check(random.temporals(), "+05:45");
        check(random.temporals(), "-08:00");
    }

    @Test
    void textInEveryCharset() {
        List<String> charsets =
                bench.run("SELECT character_set_name FROM information_schema.character_sets ORDER BY 1").stream()
                        .map(row -> row.get(0))
                        .toList();
        check(random.texts(charsets), "+00:00");
    }

    @Test
    void bytesAndLabels() {
        List<Definition> columns = new ArrayList<>(random.others());
        if (bench.build() == MysqlBuild.MYSQL_9) {
            columns.add(1, random.vector());
        }
        check(columns, "+00:00");
    }

    @Test
    void json() {
        assumeTrue(!bench.isMariaDb(), "MariaDB's JSON is text");
        check(
                List.of(new Definition("JSON", () -> random.json(3)), new Definition("JSON", () -> random.json(0))),
                "+00:00");
    }

    @Test
    void mariaDbTypesAndFormats() {
        assumeTrue(bench.isMariaDb(), "MariaDB only");
        check(random.mariaDbOnly(), "+00:00");
        bench.run("SET GLOBAL mysql56_temporal_format = OFF, GLOBAL log_bin_compress = ON");
        try {
            check(random.temporals(), "+05:45");
        } finally {
            bench.run("SET GLOBAL mysql56_temporal_format = ON, GLOBAL log_bin_compress = OFF");
        }
    }

    @Test
    void partialJsonUpdates() {
        assumeTrue(bench.build().isMysql8OrLater(), "MySQL 8 and later only");
        String document = """
                JSON_OBJECT('a', JSON_ARRAY(1, 'two', JSON_ARRAY(3, 4), JSON_OBJECT('b', 5)), 'k.1', JSON_OBJECT('z', 'long value'),
                  'q"\\\\', 'quoted', '键', 1.5, '', JSON_ARRAY(), 'n\\nl', 1, 'pad', REPEAT('p', 3000))""";
        StringBuilder script = new StringBuilder("SET binlog_row_value_options = PARTIAL_JSON;");
        for (int i = 0; i < 4 * ROWS; i++) {
            script.append("UPDATE docs SET %s, n = n + 1 WHERE id = %d;"
                    .formatted(
                            random.pick(
                                    "a = " + edit("a"),
                                    "b = " + edit("b"),
                                    "a = " + edit("a") + ", b = " + edit("b"),
                                    "a = " + document + ", b = " + edit("b")),
                            i % ROWS));
        }
        bench.run("CREATE TABLE docs (id INT PRIMARY KEY, a JSON, n INT, b JSON); SET @d = " + document
                + "; INSERT INTO docs VALUES "
                + IntStream.range(0, ROWS)
                        .mapToObj(id -> "(" + id + ", @d, 0, " + (id % 9 == 0 ? "NULL" : "@d") + ")")
                        .collect(Collectors.joining(",")));

        List<LoggedRows> events = bench.record(script.toString());

        TableSchema schema = bench.schema("docs");
        List<LoggedRows> partial =
                events.stream().filter(event -> event.type() == PARTIAL_UPDATE).toList();
        assertThat(partial).hasSizeGreaterThan(ROWS);
        Map<Long, Row> rows = new TreeMap<>();
        for (Decoded change : LoggedRows.decodeAll(events, schema, ZoneOffset.UTC)) {
            Row earlier = rows.put(change.after().longValue(0), change.after());
            for (int column = 0; earlier != null && column < 4; column++) {
                assertThat(change.before().textOrNull(column)).isEqualTo(earlier.textOrNull(column));
                assertThat(change.before().sameValue(column, earlier)).isTrue();
            }
        }
        compare(List.copyOf(rows.values()), select("docs", schema, "+00:00"));
        Fuzzer fuzzer = new Fuzzer(SEED);
        partial.subList(0, 20).forEach(event -> fuzzer.damage(event, schema, 100));
    }

    private String edit(String value) {
        String path = random.pick(
                "$.a[0]",
                "$.a[1]",
                "$.a[last]",
                "$.a[last-1]",
                "$.a[2][1]",
                "$.a[3].b",
                "$.a[9]",
                "$.a[last-9]",
                "$.a[1][0]",
                "$.\"k.1\".z",
                "$.\"k.1\"[0].z",
                "$.\"k.1\".aa",
                "$.\"q\\\\\"\\\\\\\\\"",
                "$.\"键\"",
                "$.\"é\"",
                "$.\"\"",
                "$.\"\"[0]",
                "$.\"n\\\\nl\"",
                "$.b",
                "$.zz",
                "$[0].b",
                "$.b[1]",
                "$.b.c");
        String inner = random.oneIn(3) ? edit(value) : value;
        return random.oneIn(4)
                ? "JSON_REMOVE(%s, '%s')".formatted(inner, path)
                : "%s(%s, '%s', %s)"
                        .formatted(random.pick("JSON_SET", "JSON_SET", "JSON_REPLACE"), inner, path, random.json(1));
    }

    /** Inserts, updates and deletes random rows under each level of metadata, and then fuzzes those events. */
    private void check(List<Definition> columns, String zone) {
        bench.run(IntStream.range(0, columns.size())
                .mapToObj(i -> "c" + i + " " + columns.get(i).type())
                .collect(Collectors.joining(
                        ", ", "DROP TABLE IF EXISTS t; CREATE TABLE t (id INT PRIMARY KEY, ", ") ENGINE = MyISAM")));
        TableSchema schema = bench.schema("t");
        for (String level : bench.metadataLevels()) {
            bench.useMetadata(level);
            List<LoggedRows> inserts = bench.record(IntStream.range(0, ROWS)
                    .mapToObj(id -> columns.stream()
                            .map(column ->
                                    random.oneIn(10) ? "NULL" : column.literal().get())
                            .collect(Collectors.joining(", ", "(" + id + ", ", ")")))
                    .collect(Collectors.joining(", ", "INSERT IGNORE INTO t VALUES ", "")));
            List<List<String>> printed = select("t", schema, zone);
            SelectedRows selected = SelectedRows.read(bench, "t", ZoneId.of(zone));
            List<LoggedRows> later =
                    bench.record("UPDATE t SET id = id + 1000 ORDER BY id; DELETE FROM t ORDER BY id LIMIT 1000");

            List<Row> inserted = LoggedRows.decodeAll(inserts, schema, ZoneId.of(zone)).stream()
                    .map(Decoded::after)
                    .toList();
            compare(inserted, printed);
            selected.assertSameAs(inserted);
            checkUpdatesAndDeletes(inserted, LoggedRows.decodeAll(later, schema, ZoneId.of(zone)));
            if (level.equals("FULL")) {
                checkWithoutSchema(inserts, schema, inserted, ZoneId.of(zone));
            }
            assertThat(new Fuzzer(SEED).damage(later.get(0), schema, 400)).isPositive();
        }
    }

    private static void checkUpdatesAndDeletes(List<Row> inserted, List<Decoded> changes) {
        assertThat(changes).hasSize(2 * ROWS);
        for (int i = 0; i < ROWS; i++) {
            Decoded update = changes.get(i);
            Decoded delete = changes.get(ROWS + i);
            assertThat(update.operation()).isEqualTo(Operation.UPDATE);
            assertThat(LoggedRows.texts(update.before())).isEqualTo(LoggedRows.texts(inserted.get(i)));
            assertThat(delete.summary()).isEqualTo("DELETE " + LoggedRows.texts(update.after()));
            for (int column = 0; column < inserted.get(i).table().columns().size(); column++) {
                assertThat(update.before().sameValue(column, update.after())).isEqualTo(column > 0);
            }
        }
    }

    /** Full metadata alone gives the same, except for what no event records. */
    private static void checkWithoutSchema(
            List<LoggedRows> inserts, TableSchema schema, List<Row> expected, ZoneId zone) {
        TableMap map = TableMap.parse(inserts.get(0).map(), 0, inserts.get(0).map().length, bench.isMariaDb());
        if (map.columns().stream().anyMatch(column -> column.type().isOldTemporal())) {
            assertThatThrownBy(() -> inserts.get(0).compile(null)).hasMessageContaining("MariaDB 5.3");
            return;
        }
        List<Decoded> changes = LoggedRows.decodeAll(inserts, null, zone);
        for (int column = 0; column < schema.columns().size(); column++) {
            ColumnSchema declared = schema.columns().get(column);
            if (!declared.declaredType().matches(".*zerofill|(float|double)\\(.*|uuid|inet.")) {
                assertThat(changes.get(0).after().table().columns().get(column))
                        .isEqualTo(expected.get(0).table().columns().get(column));
                for (int i = 0; i < ROWS; i++) {
                    assertThat(changes.get(i).after().textOrNull(column))
                            .isEqualTo(expected.get(i).textOrNull(column));
                }
            }
        }
    }

    private static List<List<String>> select(String table, TableSchema schema, String zone) {
        return bench.run(schema.columns().stream()
                .map(column -> selector(column).formatted(column.name()))
                .collect(Collectors.joining(
                        ", ", "SET time_zone = '" + zone + "'; SELECT ", " FROM " + table + " ORDER BY id")));
    }

    private static String selector(ColumnSchema column) {
        return switch (column.type()) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT, BIT -> "%s + 0";
            case FLOAT -> column.length() > 0 ? "%s" : "%s * 1e0";
            case DECIMAL, DOUBLE, YEAR, DATE, TIME, DATETIME, TIMESTAMP -> "%s";
            default -> column.type().isBinary() ? "HEX(%s)" : "HEX(CONVERT(%s USING utf8mb4))";
        };
    }

    private static void compare(List<Row> rows, List<List<String>> printed) {
        assertThat(rows).hasSameSizeAs(printed);
        for (int i = 0; i < rows.size(); i++) {
            for (int column = 0; column < printed.get(i).size(); column++) {
                compare(rows.get(i), column, printed.get(i).get(column));
            }
        }
    }

    private static void compare(Row row, int index, String cell) {
        Column column = row.table().columns().get(index);
        String type = column.declaredType();
        assertThat(row.hasValue(index)).as(type).isEqualTo(!cell.equals("NULL"));
        if (!row.hasValue(index)) {
            return;
        }
        if (type.equals("float")) {
            // The server prints only six digits of a FLOAT, so it was asked for the value as a DOUBLE.
            assertThat((double) Float.parseFloat(row.text(index))).isEqualTo(Double.parseDouble(cell), within(0.0));
        } else {
            assertThat(row.text(index)).as(type).isEqualTo(expectedText(column.type(), cell));
        }
        Row plain = Row.of(
                row.table().toBuilder().columns(List.of(column)).key(List.of()).build(), row.text(index));
        assertThat(row.bytes(index)).as(type).isEqualTo(plain.bytes(0));
        if (column.type().isIntegral()) {
            assertThat(row.longValue(index)).as(type).isEqualTo(plain.longValue(0));
        }
        if (column.type().isIntegral() || type.matches("(decimal|float|double).*")) {
            assertThat(row.doubleValue(index)).as(type).isEqualTo(plain.doubleValue(0));
        }
        if (type.matches("(date|timestamp).*")) {
            assertThat(row.instant(index)).as(type).isEqualTo(plain.instant(0));
        }
    }

    private static String expectedText(ColumnType type, String cell) {
        if (type.isBinary()) {
            return Base64.getEncoder().encodeToString(HexFormat.of().parseHex(cell));
        }
        return switch (type) {
            case CHAR, VARCHAR, TEXT, ENUM, SET -> new String(HexFormat.of().parseHex(cell), UTF_8);
            // MySQL 5.7 leaves U+001F and the line breaks of long Base64 unescaped, which is not valid JSON.
            case JSON ->
                new String(HexFormat.of().parseHex(cell), UTF_8)
                        .replace("\n", "\\n")
                        .replace("\37", "\\" + "u001f");
            default -> cell;
        };
    }
}
