package io.duckula.task.rows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Table;
import io.duckula.task.schema.TableSchema;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How a real server's table maps combine with the tracked schema. */
class TableMapsIT {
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

    @BeforeEach
    void reset() {
        bench.run("DROP TABLE IF EXISTS t");
        bench.useMetadata("MINIMAL");
    }

    private static void assumeMetadata() {
        assumeTrue(bench.metadataLevels().contains("FULL"), "needs binlog_row_metadata");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            false | c INT          | c BIGINT          | column 2 (c) is bigint in the binlog, but is tracked as int
            false | c TEXT         | c MEDIUMTEXT      | is mediumtext in the binlog, but is tracked as text
            false | c VARCHAR(5)   | c VARCHAR(6)      | holds up to 24 bytes in the binlog, but is tracked as varchar(5) of 20
            false | c DECIMAL(9,2) | c DECIMAL(9,3)    | is decimal(9,3) in the binlog, but is tracked as decimal(9,2)
            false | c TIME(3)      | c TIME(4)         | is time(4) in the binlog
            false | c BIT(3)       | c BIT(4)          | is bit(4) in the binlog
            false | c INT          | c INT NOT NULL    | is NOT NULL in the binlog, but is tracked as nullable
            false | c INT          | c INT, d BIGINT   | has 3 columns but 2 are tracked; column 3 (bigint) is new
            false | c INT, d INT   | c INT             | has 2 columns but 3 are tracked, so d is missing
            false | c DATE         | b INT, c DATE     | has 3 columns but 2 are tracked, and column 2 (c) is int
            true  | c INT          | c INT UNSIGNED    | is unsigned in the binlog, but is tracked as int
            true  | c TEXT         | c BLOB            | is blob in the binlog, but is tracked as text
            true  | c TEXT         | c TEXT CHARSET gbk | has the character set gbk in the binlog, but is tracked as utf8mb4
            """)
    void namesTheColumnThatDiffers(boolean needsMetadata, String tracked, String actual, String message) {
        if (needsMetadata) {
            assumeMetadata();
        }
        bench.run("CREATE TABLE t (y YEAR, " + tracked + ")");
        TableSchema schema = bench.schema("t");

        LoggedRows event = bench.record(
                        "DROP TABLE t; CREATE TABLE t (y YEAR, " + actual + "); INSERT INTO t () VALUES ()")
                .get(0);

        assertThatThrownBy(() -> event.compile(schema))
                .isInstanceOf(SchemaMismatchException.class)
                .hasMessageContainingAll("bench.t", message);
    }

    @Test
    void aMemberThatIsNotTrackedIsAnError() {
        bench.run("CREATE TABLE t (e ENUM('a'))");
        TableSchema schema = bench.schema("t");

        List<LoggedRows> events = bench.record("ALTER TABLE t MODIFY e ENUM('a', 'b'); INSERT INTO t VALUES ('b')");

        assertThatThrownBy(() -> LoggedRows.summaries(events, schema))
                .hasMessageContainingAll("column e of bench.t", "member 2", "duckula schema ID --refresh");
    }

    @Test
    void fullMetadataWinsOverAStaleSchema() {
        assumeMetadata();
        bench.useMetadata("FULL");
        bench.run("CREATE TABLE t (id INT PRIMARY KEY, e ENUM('a'), z DECIMAL(4,1) ZEROFILL, s VARCHAR(9))");
        TableSchema stale = bench.schema("t");

        List<LoggedRows> events = bench.record("""
                DROP TABLE t;
                CREATE TABLE t (s VARCHAR(9) CHARSET gbk, z DECIMAL(4,1) ZEROFILL, e ENUM('b'), n INT, PRIMARY KEY (n, s(2)));
                INSERT INTO t VALUES ('汉', 1.5, 'b', 7)""");

        Table table = events.get(0).compile(stale).table();
        assertThat(table.columns()).extracting(Column::name).containsExactly("s", "z", "e", "n");
        assertThat(table.columns()).extracting(Column::nativeType).containsExactly(15, 246, 254, 3);
        assertThat(table.key()).containsExactly(3, 0);
        assertThat(LoggedRows.summaries(events, stale)).containsExactly("INSERT [汉, 001.5, b, 7]");
    }

    @Test
    void withoutAnySchemaColumnsAreNumbered() {
        List<LoggedRows> events = bench.record(
                "CREATE TABLE t (n TINYINT UNSIGNED, s CHAR(3), e ENUM('a', 'b')); INSERT INTO t VALUES (255, 'é', 'b')");

        assertThat(events.get(0).compile(null).table().columns())
                .extracting(Column::name)
                .containsExactly("@1", "@2", "@3");
        assertThat(LoggedRows.summaries(events, null))
                .containsExactly(
                        bench.metadataLevels().contains("MINIMAL") ? "INSERT [255, é, 2]" : "INSERT [-1, w6k=, 2]");
    }

    @Test
    void partialImagesAreNoticed() {
        bench.run("CREATE TABLE t (id INT PRIMARY KEY, n INT, body TEXT); INSERT INTO t VALUES (1, 1, 'x')");

        List<LoggedRows> events = bench.record("""
                SET binlog_row_image = NOBLOB; UPDATE t SET n = 2;
                SET binlog_row_image = MINIMAL; INSERT INTO t (id) VALUES (2); DELETE FROM t WHERE id = 1""");

        RowsDecoder decoder = events.get(0).compile(bench.schema("t"));
        assertThat(events)
                .hasSize(3)
                .noneMatch(event -> decoder.hasFullImages(event.type(), event.body(), 0, event.body().length));
    }

    @Test
    void rowsMoveBetweenPartitions() {
        List<LoggedRows> events = bench.record("""
                CREATE TABLE t (id INT PRIMARY KEY, twice INT AS (id * 2) VIRTUAL) PARTITION BY HASH (id) PARTITIONS 2;
                INSERT INTO t (id) VALUES (1); UPDATE t SET id = 2; DELETE FROM t""");

        assertThat(LoggedRows.summaries(events, bench.schema("t")))
                .containsExactly("INSERT [1, 2]", "UPDATE [1, 2] [2, 4]", "DELETE [2, 4]");
    }

    @ParameterizedTest
    @CsvSource({"MINIMAL", "FULL"})
    void functionalIndexesAddNoColumns(String level) {
        assumeTrue(bench.build().isMysql8OrLater(), "MySQL 8 and later only");
        bench.useMetadata(level);

        List<LoggedRows> events = bench.record("""
                CREATE TABLE t (id INT PRIMARY KEY, s CHAR(3), j JSON, KEY ((LOWER(s))),
                  KEY ((CAST(j -> '$' AS UNSIGNED ARRAY))), KEY ((CAST(j -> '$' AS CHAR(9) ARRAY))), KEY ((id + 1)));
                INSERT INTO t VALUES (1, 'A', '[]'); UPDATE t SET s = 'B'; DELETE FROM t""");

        assertThat(LoggedRows.summaries(events, bench.schema("t")))
                .containsExactly("INSERT [1, A, []]", "UPDATE [1, A, []] [1, B, []]", "DELETE [1, B, []]");
    }

    @Test
    void aNewColumnIsNotTakenForThatOfAFunctionalIndex() {
        assumeTrue(bench.build().isMysql8OrLater(), "MySQL 8 and later only");
        bench.run("CREATE TABLE t (id INT PRIMARY KEY, KEY ((id + 1)))");
        TableSchema stale = bench.schema("t");

        List<LoggedRows> events = bench.record("ALTER TABLE t ADD n BIGINT; INSERT INTO t VALUES (1, 2)");

        assertThatThrownBy(() -> events.get(0).compile(stale)).isInstanceOf(SchemaMismatchException.class);
    }

    @Test
    void aKeyThatFullMetadataOmitsComesFromTheSchema() {
        assumeMetadata();
        bench.useMetadata("FULL");

        LoggedRows event = bench.record(
                        "CREATE TABLE t (n INT, s CHAR(9) NOT NULL, UNIQUE (s(2))); INSERT INTO t VALUES (1, 'a')")
                .get(0);

        assertThat(event.compile(bench.schema("t")).table().key()).containsExactly(1);
    }

    @ParameterizedTest
    @CsvSource({"NO_LOG", "FULL"})
    void systemVersioningAndLongUniqueKeysStayHidden(String level) {
        assumeTrue(bench.isMariaDb(), "MariaDB only");
        bench.useMetadata(level);

        List<LoggedRows> events = bench.record("""
                CREATE TABLE t (id INT PRIMARY KEY, s TEXT, UNIQUE (s)) WITH SYSTEM VERSIONING;
                SET system_versioning_alter_history = KEEP; ALTER TABLE t ADD n INT;
                INSERT INTO t VALUES (1, 'a', 7); UPDATE t SET s = 'b'; DELETE FROM t; DELETE HISTORY FROM t""");

        TableSchema schema = bench.schema("t");
        assertThat(events.get(0).compile(schema).table().key()).containsExactly(0);
        assertThat(LoggedRows.summaries(events, schema))
                .containsExactly("INSERT [1, a, 7]", "UPDATE [1, a, 7] [1, b, 7]", "DELETE [1, b, 7]");
    }

    @ParameterizedTest
    @CsvSource({"NO_LOG", "FULL"})
    void aDeclaredPeriodKeepsHistoryOutToo(String level) {
        assumeTrue(bench.isMariaDb(), "MariaDB only");
        bench.useMetadata(level);

        List<LoggedRows> events = bench.record("""
                CREATE TABLE t (id INT PRIMARY KEY, since TIMESTAMP(6) AS ROW START, till TIMESTAMP(6) AS ROW END, n INT,
                  PERIOD FOR SYSTEM_TIME (since, till)) WITH SYSTEM VERSIONING;
                INSERT INTO t (id) VALUES (1); UPDATE t SET n = 2; DELETE FROM t""");

        TableSchema schema = bench.schema("t");
        assertThat(events.get(0).compile(schema).table().key()).isEqualTo(schema.key());
        assertThat(LoggedRows.decodeAll(events, schema, ZoneOffset.UTC))
                .extracting(LoggedRows.Decoded::operation)
                .containsExactly(Operation.INSERT, Operation.UPDATE, Operation.DELETE);
    }
}
