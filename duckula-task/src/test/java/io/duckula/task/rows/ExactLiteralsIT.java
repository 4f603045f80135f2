package io.duckula.task.rows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.duckula.plugin.change.Row;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Writes each decoded value back, by its exact literal or else by its text, and asks the server whether it is the same. */
class ExactLiteralsIT {
    private static Workbench bench;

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
    void everyCodeOfALegacyCharsetComesBack() {
        bench.run("CREATE TABLE octets (n INT); INSERT INTO octets VALUES "
                + IntStream.range(0, 256).mapToObj(n -> "(" + n + ")").collect(Collectors.joining(",")));
        String codes =
                "SELECT CHAR(n) AS code FROM octets UNION ALL SELECT CHAR(a.n, b.n) FROM octets a, octets b WHERE a.n > 127 AND b.n > 63";
        for (String charset :
                List.of("ascii", "latin1", "cp1251", "armscii8", "gb2312", "gbk", "euckr", "sjis", "cp932")) {
            String wellFormed =
                    "SELECT code FROM (%s) c WHERE HEX(CONVERT(code USING %s)) = HEX(code) AND CHAR_LENGTH(CONVERT(code USING %2$s)) = 1"
                            .formatted(codes, charset);
            assertRestored("t_" + charset, "VARCHAR(2) CHARACTER SET " + charset, wellFormed, "HEX(v)");
        }
    }

    @Test
    void anEmptyLabelDiffersFromNoMember() {
        assertRestored("enums", "ENUM('', 'y')", "VALUES (0), (1), (2)", "v + 0");
        assertRestored("sets", "SET('', 'y')", "VALUES (0), (1), (2), (3)", "v + 0");
    }

    @Test
    void sqlValuesInsideJsonKeepTheirTypes() {
        assumeFalse(bench.isMariaDb(), "MariaDB stores JSON as text");
        String values = """
                VALUES (JSON_ARRAY(CAST(-12.50 AS DECIMAL(14,4)), 12345678901234567890.123456789)),
                  (JSON_ARRAY(DATE '1969-07-20', TIME '-31:00:00.5')),
                  (JSON_ARRAY(TIMESTAMP '2024-02-29 01:02:03.000450', X'00FF10')),
                  (JSON_ARRAY(1e2, 0.9999999999999999e0, 7.038531e-26, 1.7976931348623157e308)),
                  (JSON_OBJECT('it''s 键', JSON_ARRAY(1.50), 'plain', JSON_OBJECT('a', 'q"\\\\n😀'), 'none', NULL)),
                  (CAST(1.50 AS JSON)), (CAST(X'01' AS JSON)), ('{"a": 0.5}')""";
        assertRestored(
                "documents",
                "JSON",
                values,
                "v, JSON_TYPE(JSON_EXTRACT(v, '$[0]')), JSON_TYPE(JSON_EXTRACT(v, '$[1]'))");
    }

    private static void assertRestored(String table, String type, String rows, String facts) {
        bench.run("CREATE TABLE %s (id INT AUTO_INCREMENT PRIMARY KEY, v %s)".formatted(table, type));
        List<LoggedRows> events = bench.record("INSERT INTO %s (v) %s".formatted(table, rows));
        String select = "SELECT id, %s FROM %s ORDER BY id".formatted(facts, table);
        List<List<String>> original = bench.run(select);

        String values = LoggedRows.decodeAll(events, bench.schema(table), ZoneOffset.UTC).stream()
                .map(change -> "(" + change.after().text(0) + "," + literal(change.after()) + ")")
                .collect(Collectors.joining(","));

        assertThat(bench.run("TRUNCATE %1$s; INSERT INTO %1$s VALUES %2$s; %3$s".formatted(table, values, select)))
                .as(table)
                .isEqualTo(original);
    }

    private static String literal(Row row) {
        return Objects.requireNonNullElse(
                row.exactLiteral(1), "_utf8mb4 X'" + HexFormat.of().formatHex(row.bytes(1)) + "'");
    }
}
