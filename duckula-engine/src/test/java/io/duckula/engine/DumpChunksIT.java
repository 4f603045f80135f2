package io.duckula.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.duckula.common.source.catalog.TableName;
import io.duckula.common.source.read.Chunk;
import io.duckula.common.source.read.MissingTableException;
import io.duckula.common.source.read.ScanPosition;
import io.duckula.common.source.read.SnapshotReader;
import io.duckula.common.source.read.TableRequest;
import io.duckula.common.source.read.TableSelection;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import io.duckula.sandbox.MysqlBuild;
import io.duckula.sandbox.testing.SharedServers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which rows a dump reads, on keys that only MySQL can order. */
@Timeout(120)
class DumpChunksIT {
    private DumpRig rig;

    @BeforeEach
    void connect(@TempDir Path data) {
        rig = new DumpRig(SharedServers.mysql(), data);
    }

    @AfterEach
    void disconnect() {
        if (rig != null) {
            rig.close();
        }
    }

    /** Each key is tried alone, and with chunks that end inside a run of equal values, on either side of a second column. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            BIGINT UNSIGNED                       | 0;1;9007199254740992;9007199254740993;18446744073709551614;18446744073709551615
            INT(5) ZEROFILL                       | 0;8;10;99999;100000
            DECIMAL(30,10)                        | -1.5;0;0.0000000001;12345678901234567890.1;12345678901234567890.1000000001
            FLOAT                                 | -3.4e38;0.1;0.10000001;16777216;16777218;1e-40
            FLOAT(30,10)                          | -0.0000000001;0.1;0.3;19.99
            DOUBLE                                | -1.7976931348623157e308;0.1;0.10000000000000002;5e-324;1e21
            DOUBLE(16,4)                          | -0.0001;0.1;0.3;19.99;1234567.8901
            BIT(64)                               | 0;1;256;9223372036854775808;18446744073709551615
            YEAR                                  | 0;1901;2000;2069;2155
            ENUM('z','2','1','a','b')             | 'none';1;2;3;4;5
            SET('z','a','m')                      | 0;1;2;3;4;7
            DATE                                  | '0000-00-00';'2023-00-00';'2023-02-31';'2023-03-01';'9999-12-31'
            DATETIME(6)                           | '0000-00-00';'2024-03-10 02:30';'2024-03-10 02:30:00.000001';'2023-02-31'
            TIMESTAMP(3) DEFAULT 0                | 0;'2024-11-03 05:30';'2024-11-03 06:15';'2024-11-03 06:30:00.001';'2038-01-19'
            TIME(2)                               | '-838:59:59';'-00:00:00.5';'0';'09:00';'100:00'
            VARBINARY(8)                          | '';0x00;0x0000;0x20;0x27;0x5C;0xFF
            BINARY(3)                             | '';0x01;0x0100FF;0x20;0xFF
            VARCHAR(9) COLLATE utf8mb4_general_ci | '';'a';'B';'é';'_';'Z';'a\\t';'it''s';'\\\\';'😀'
            VARCHAR(9) COLLATE utf8mb4_bin        | '';'a';'A';'😀';'😁';'ｶ'
            CHAR(9) COLLATE latin1_swedish_ci     | 'a';'Å';'ä';'z';'€';'ü'
            VARCHAR(9) COLLATE utf16_unicode_ci   | 'a';'ß';'Z';'汉'
            VARCHAR(9) CHARACTER SET sjis         | _sjis 0x5C;_sjis 0x815F61;_sjis 0x955C5C;'ソ';'a';'表'
            """)
    void readsEveryRowOnceAndFindsItAgain(String type, String literals) {
        List<String> values = List.of(literals.split(";"));
        create("alone", type, "k", values, 1);
        create("major", type, "k, n", values, 3);
        create("minor", type, "n, k", values, 3);

        rig.declareDump("*`{}", "chunkRows: 2", "readers: 3");

        assertThat(serials(rig.dump())).containsExactlyInAnyOrderElementsOf(expected(values.size()));
        List.of("alone", "major", "minor").forEach(this::assertFindsEveryRow);
    }

    private void create(String table, String type, String key, List<String> values, int repeats) {
        rig.sql(
                "CREATE TABLE " + table + " (serial INT, n INT, k " + type + ", PRIMARY KEY (" + key + "))",
                IntStream.range(0, values.size() * repeats)
                        .mapToObj(i -> "(" + i + ", " + i % repeats + ", " + values.get(i / repeats) + ")")
                        .collect(Collectors.joining(", ", "INSERT IGNORE INTO " + table + " VALUES ", "")));
    }

    private static List<String> expected(int values) {
        List<String> serials = new ArrayList<>();
        Map.of("alone", 1, "major", 3, "minor", 3)
                .forEach((table, repeats) ->
                        IntStream.range(0, values * repeats).forEach(i -> serials.add("READ " + table + " [" + i)));
        return serials;
    }

    private static List<String> serials(List<String> arrivals) {
        return arrivals.stream().map(text -> text.split(",", 2)[0]).toList();
    }

    private void assertFindsEveryRow(String table) {
        try (SnapshotReader reader = rig.reader()) {
            List<Row> rows = new ArrayList<>();
            TableRequest request = new TableRequest(new TableName(rig.database, table), Rule.of(Map.of()));
            reader.read(
                    new Chunk(TableSelection.allRows(request), List.of(), ScanPosition.startOf(request.name()), true),
                    Long.MAX_VALUE,
                    (version, row) -> rows.add(row));

            assertThat(reader.find(rows).rows())
                    .extracting(row -> row == null ? "gone" : row.text(0))
                    .isEqualTo(rows.stream().map(row -> row.text(0)).toList());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PRIMARY KEY (k(3))
            PRIMARY KEY (k(1), n)
            PRIMARY KEY (n DESC, k(9))
            UNIQUE KEY (n)
            KEY (n)
            """)
    void readsTablesWhoseIndexGivesNoOrderOrThatHaveNoKey(String key) {
        rig.sql(
                "CREATE TABLE t (n INT NOT NULL, k TEXT NOT NULL, " + key + ")",
                IntStream.range(0, 50)
                        .mapToObj(n -> "(" + n + ", CONCAT(" + (999 - n * 7) + ", REPEAT('x', 2000)))")
                        .collect(Collectors.joining(", ", "INSERT INTO t VALUES ", "")));
        rig.declareDump("t`{}", "chunkRows: 7");

        assertThat(serials(rig.dump()))
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(0, 50).mapToObj(n -> "READ t [" + n).toList());

        rig.declareDump("t`{'numDump':'17'}", "chunkRows: 7");
        assertThat(rig.dump()).hasSize(17).doesNotHaveDuplicates();
    }

    @Test
    void rowsTooWideToReadAheadAreStreamed() {
        rig.sql("CREATE TABLE t (id INT PRIMARY KEY, body LONGTEXT)");
        List<Integer> sizes = List.of(101, 300_000, 300_000, 3_000_000, 251, 65_536);
        List<String> expected = new ArrayList<>();
        for (int size : sizes) {
            rig.sql("INSERT INTO t VALUES (" + expected.size() + ", REPEAT('x', " + size + "))");
            expected.add("READ t [" + expected.size() + ", " + size + " characters]");
        }
        rig.declareDump("t`{}", "readers: 16", "chunkRows: 3");

        assertThat(rig.dump()).isEqualTo(expected);
    }

    @Test
    void invisibleAndGeneratedColumnsAreRead() {
        assumeTrue(SharedServers.mysql().build() != MysqlBuild.MYSQL_5_7);
        rig.sql(
                "CREATE TABLE t (id INT INVISIBLE DEFAULT 1 PRIMARY KEY, n INT, twice INT AS (n * 2))",
                "INSERT INTO t (n) VALUES (4)");
        rig.declareDump("t`{}");

        assertThat(rig.dump()).containsExactly("READ t [1, 4, 8]");
    }

    @Test
    void theRuleSelectsRowsAndColumns() {
        rig.numbers("t", 40);
        rig.sql("ALTER TABLE t ADD secret INT DEFAULT 7");

        rig.declareDump(
                "t`{'wheresql':'WHERE id < 12 or id > 19 -- not the teens','startId':'9','numDump':'7','needCols':'Note'}",
                "chunkRows: 2");

        assertThat(rig.dump())
                .isEqualTo(Stream.concat(DumpRig.reads("t", 9, 11).stream(), DumpRig.reads("t", 20, 23).stream())
                        .toList());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            t`{'wheresql':'nosuch > 1'}            | Unknown column 'nosuch'
            t`{'wheresql':'1); DROP TABLE t; DO (1'} | SQL syntax
            t`{'startId':'1 OR 1'}                 | is no value of
            t`{'needCols':'nosuch'}                | none of its tables has
            nosuch`{}                              | match no table
            """)
    void aFaultyRuleFailsTheCheckAndStopsTheDump(String rule, String message) {
        rig.numbers("t", 3);
        rig.declareDump(rule);

        assertThat(rig.check(DumpRig.DUMP))
                .anyMatch(finding -> finding.severity() == Finding.Severity.ERROR
                        && finding.message().contains(message));
        assertThatThrownBy(rig::dump).isInstanceOf(DuckulaException.class).hasMessageContaining(message);
        assertThat(rig.target.arrivals).isEmpty();
    }

    @Test
    void aKeyThatIsSpeltOtherwiseNowIsGone() {
        rig.sql(
                "CREATE TABLE t (name VARCHAR(20) COLLATE latin1_general_ci PRIMARY KEY)",
                "INSERT INTO t VALUES ('ADMIN'), ('guest '), ('bot'), ('?')");
        assertFound(
                List.of("admin", "ADMIN", "guest", "bot", "😀", "' OR ''='"),
                "gone",
                "ADMIN",
                "gone",
                "bot",
                "gone",
                "gone");

        rig.sql("DROP TABLE t");
        assertThatThrownBy(() -> assertFound(List.of("bot"))).isInstanceOf(MissingTableException.class);
    }

    @Test
    void aBackslashIsFoundByItsTextInACharsetThatHasTwo() {
        rig.sql(
                "CREATE TABLE t (name VARCHAR(20) CHARACTER SET sjis PRIMARY KEY)",
                "INSERT INTO t VALUES (_sjis 0x955C5C), (_sjis 0x815F)");

        assertFound(List.of("表\\", "\\"), "表\\", "\\");
    }

    /** Looks up keys of which only the text is known, as a message has them. */
    private void assertFound(List<String> names, String... expected) {
        Table table = Table.builder(rig.database, "t")
                .columns(List.of(Column.builder("NAME", ColumnType.VARCHAR).build()))
                .build();
        List<Row> keys = names.stream().map(name -> Row.of(table, name)).toList();
        try (SnapshotReader reader = rig.reader()) {
            assertThat(reader.find(keys).rows())
                    .extracting(row -> row == null ? "gone" : row.text(0))
                    .containsExactly(expected);
        }
    }
}
