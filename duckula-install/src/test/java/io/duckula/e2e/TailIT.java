package io.duckula.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.duckula.sandbox.MysqlBuild;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.testing.SharedServers;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Windows, files and formats of {@code tail}. */
class TailIT {
    @TempDir
    Path folder;

    private MysqlServer mysql;
    private Duckula duckula;
    private String database;
    private String fileStart;

    @BeforeEach
    void createTable() {
        mysql = SharedServers.mysql();
        duckula = new Duckula(folder);
        database = Tails.newDatabase(mysql);
        sql("CREATE TABLE t (id INT PRIMARY KEY, kind ENUM('a', 'b'), n INT UNSIGNED)");
        fileStart = Tails.rotate(mysql);
    }

    @AfterEach
    void stop() {
        if (duckula != null) {
            duckula.close();
        }
    }

    /** Returns the position after the statements. */
    private String sql(String... statements) {
        mysql.execute(Stream.concat(Stream.of("USE " + database), Stream.of(statements))
                .toArray(String[]::new));
        return mysql.position();
    }

    private String insert(int id) {
        return sql("INSERT INTO t VALUES (" + id + ", 'b', 4000000000)");
    }

    private List<String> ids(Duckula.Result result) {
        return Tails.written(result.lines(), "id");
    }

    private Duckula.Result live(String... options) {
        return Tails.live(duckula, mysql, database, options);
    }

    /** A whole second that falls between what was committed before this call and after it. */
    private String nextSecond() {
        Instant second = Instant.ofEpochSecond(Instant.now().getEpochSecond() + 1);
        await().until(() -> Instant.now().isAfter(second.plusMillis(50)));
        return second.toString();
    }

    @Test
    void aCreateThatFindsItsTableMakesNoLine() {
        assumeTrue(
                mysql.build().isMysql8OrLater() || mysql.build() == MysqlBuild.MARIADB,
                "5.7 does not log the difference");
        sql(
                "CREATE TABLE IF NOT EXISTS t (other INT)",
                "CREATE TABLE IF NOT EXISTS plain (id INT PRIMARY KEY)",
                "CREATE TABLE IF NOT EXISTS plain (other INT)",
                "CREATE TABLE IF NOT EXISTS plain LIKE t",
                "CREATE TABLE IF NOT EXISTS alike LIKE t",
                "CREATE TABLE IF NOT EXISTS selected SELECT * FROM t",
                "CREATE TABLE IF NOT EXISTS old (id INT) ENGINE=MyISAM",
                "CREATE TEMPORARY TABLE scratch (id INT)",
                "CREATE TABLE IF NOT EXISTS kept LIKE scratch");

        assertThat(live("--from", fileStart).assertSuccess().lines())
                .map(line -> FoldedTables.parse(line).path("table").asText())
                .containsExactly("plain", "alike", "selected", "old", "kept");
    }

    @Test
    void everyKindOfPositionBoundsTheWindow() {
        String offset = insert(1);
        String gtids = mysql.gtidSet();
        String time = nextSecond();
        insert(2);
        Tails.rotate(mysql);
        String endOffset = insert(3);
        String endGtids = mysql.gtidSet();
        String endTime = Instant.parse(nextSecond()).minusMillis(1).toString();
        insert(4);

        assertThat(ids(live("--from", offset, "--until", endOffset))).containsExactly("2", "3");
        assertThat(ids(live("--from", time, "--until", endTime))).containsExactly("2", "3");
        assertThat(ids(live("--from", "earliest"))).containsExactly("1", "2", "3", "4");
        if (mysql.gtid()) {
            assertThat(ids(live("--from", gtids, "--until", endGtids))).containsExactly("2", "3");
        }
        live("--from", endOffset, "--until", offset).assertFailure(2, "ends before it begins");
        live("--from", fileStart.replace(":4", ":5")).assertFailure(2, "No event starts at");
    }

    @Test
    void resumingFromAnyLinesPositionLosesNothing() {
        sql("INSERT INTO t (id) VALUES (1), (2)", "INSERT INTO t (id) VALUES (3)");
        List<String> positions = live("--from", fileStart).lines().stream()
                .map(line -> FoldedTables.parse(line).get("position").asText())
                .toList();

        assertThat(ids(live("--from", positions.get(0)))).containsExactly("1", "2", "3");
        assertThat(ids(live("--from", positions.get(1)))).containsExactly("3");
    }

    @Test
    void followsFromNowUntilStopped() {
        insert(1);
        Duckula.Running tail = duckula.start("tail", "--source", Tails.source(mysql), "--rule", database + "`t`{}")
                .awaitStderr("Reading");
        insert(2);

        assertThat(ids(tail.awaitStdout("\"id\":2").sigterm().assertSuccess())).containsExactly("2");
    }

    @Test
    void labelsThatTheCatalogCannotSpellAreLearntFromTheirFirstRow() {
        sql("CREATE TABLE moods (id INT PRIMARY KEY, mood ENUM('?', '😀'))");
        Duckula.Running tail = duckula.start("tail", "--source", Tails.source(mysql), "--rule", database + "`moods`{}")
                .awaitStderr("Reading");
        sql("INSERT INTO moods VALUES (1, 2)", "INSERT INTO moods VALUES (2, 1)");

        assertThat(Tails.written(tail.awaitStdout("\"id\":2").sigterm().lines(), "mood"))
                .containsExactly("😀", "?");
    }

    @Test
    void aPastStartUndoesLaterDdlOrIsRefused() {
        insert(1);
        sql("ALTER TABLE t ADD added INT FIRST", "RENAME TABLE t TO renamed");
        assertThat(live("--from", fileStart).lines().get(0))
                .contains("\"table\":\"t\"", "{\"id\":1,\"kind\":\"b\",\"n\":4000000000}");

        sql("ALTER TABLE renamed DROP n, ADD m INT");
        assertThat(live("--from", fileStart)
                        .assertFailure(1, database + ".t", "not known")
                        .stdout())
                .isEmpty();
    }

    @Test
    void filesTakeTheirColumnsFromASchemaOrAServerOrAreNumbered() throws IOException {
        insert(1);
        String name = Tails.fileOf(mysql, fileStart).getFileName().toString();
        Tails.rotate(mysql);
        String copy = duckula.run("binlog", "download", name, "--source", Tails.source(mysql))
                .assertSuccess()
                .stdout()
                .strip();
        assertThat(Path.of(copy)).startsWith(duckula.data()).hasSize(Files.size(Tails.fileOf(mysql, fileStart)));
        assertThat(duckula.run("binlog", "list", "--source", Tails.source(mysql))
                        .stdout())
                .contains(name);
        Path gzipped = folder.resolve(name + ".gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(gzipped))) {
            Files.copy(Path.of(copy), out);
        }
        Path schema = Files.writeString(
                folder.resolve("schema.sql"),
                "USE " + database + ";\n"
                        + mysql.query("SHOW CREATE TABLE " + database + ".t")
                                .get(0)
                                .get(1) + ";\n");
        String expected = live("--from", fileStart).stdout();

        assertThat(Tails.run(duckula, database, "--files", gzipped.toString(), "--schema", schema.toString())
                        .stdout())
                .isEqualTo(expected);
        assertThat(Tails.run(duckula, database, "--files", copy, "--source", Tails.source(mysql))
                        .stdout())
                .isEqualTo(expected);
        Duckula.Result numbered = Tails.run(duckula, database, "--files", copy).assertSuccess();
        assertThat(numbered.stdout()).contains("\"@1\":1");
        assertThat(numbered.stderr()).contains("--schema");
    }

    @Test
    void aDamagedFileIsNamedWithItsOffsetAfterTheWholeTransactionsBeforeIt() throws IOException {
        int second = Integer.parseInt(insert(1).split(":")[1]);
        int end = Integer.parseInt(sql("INSERT INTO t (id) VALUES (2), (3)").split(":")[1]);
        byte[] whole = Files.readAllBytes(Tails.fileOf(mysql, fileStart));
        int commit = end - 31;
        byte[] flipped = whole.clone();
        flipped[commit + 20] ^= 1;

        for (Map.Entry<byte[], Integer> damage : Map.of(
                        Arrays.copyOf(whole, end - 5), commit, Arrays.copyOf(whole, commit), second, flipped, commit)
                .entrySet()) {
            Path file = Files.write(folder.resolve("copy.000007"), damage.getKey());
            Duckula.Result result = Tails.run(duckula, database, "--files", file.toString());
            result.assertFailure(1, "copy.000007", "offset " + damage.getValue());
            assertThat(Tails.written(result.lines(), "@1")).containsExactly("1");
        }
        Tails.run(
                        duckula,
                        database,
                        "--files",
                        Files.writeString(folder.resolve("notes.txt"), "text").toString())
                .assertFailure(2, "not a binlog");
    }

    @Test
    void undoSqlRestoresTheTablesExactly() throws IOException {
        for (String script : List.of(
                "04-time-negative-large",
                "05-zero-dates",
                "08-legacy-charsets",
                "10-binary-padding",
                "14-float-double",
                "37-no-primary-key")) {
            mysql.runScript(database, Files.readAllBytes(Path.of("src/test/resources/cases", script + ".sql")));
        }
        List<String> tables = mysql.query("SHOW TABLES FROM " + database).stream()
                .map(row -> database + "." + row.get(0))
                .toList();
        String checksums = "CHECKSUM TABLE " + String.join(", ", tables);
        List<List<String>> before = mysql.query(checksums);
        String start = mysql.position();
        sql(
                "SET sql_mode = 'ALLOW_INVALID_DATES'",
                "UPDATE samples SET id = id + 100, f = f / 3",
                "UPDATE samples SET id = id - 99, d = 1",
                "UPDATE bag SET n = 9",
                "INSERT INTO bag VALUES ('A', 9, 0.1)",
                "UPDATE members SET born = NULL");
        tables.forEach(table -> sql("DELETE FROM " + table + " LIMIT 3"));
        assertThat(mysql.query(checksums)).isNotEqualTo(before);

        mysql.runScript(
                database,
                live("--from", start, "--format", "undo-sql")
                        .assertSuccess()
                        .stdout()
                        .getBytes(UTF_8));

        assertThat(mysql.query(checksums)).isEqualTo(before);
    }

    @Test
    void aCompressedTransactionLargerThanTheHeapIsUnpackedAsAStream() {
        assumeTrue(mysql.build().isMysql8OrLater(), "compression came with MySQL 8");
        sql(
                "CREATE TABLE noise (id INT PRIMARY KEY, body LONGBLOB)",
                "SET binlog_transaction_compression = ON, cte_max_recursion_depth = 50000",
                "INSERT INTO noise WITH RECURSIVE s (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < 20000) SELECT n, RANDOM_BYTES(1000) FROM s");
        duckula.javaOption("-Xmx64m");

        assertThat(ids(live("--from", fileStart).assertSuccess())).hasSize(20_000);
        sql("DROP TABLE noise");
    }

    @Test
    void aRowMayTakeAFifthOfTheHeap() {
        sql(
                "CREATE TABLE wide (id INT PRIMARY KEY, body LONGBLOB)",
                "INSERT INTO wide VALUES (1, REPEAT('a', 12 << 20))",
                "INSERT INTO wide VALUES (2, REPEAT('a', 13 << 20))");
        duckula.javaOption("-Xmx64m");

        assertThat(ids(live("--from", fileStart).assertFailure(1, "too large for this heap", "-Xmx")))
                .containsExactly("1");
        sql("DROP TABLE wide");
    }

    @Test
    void itemsThatWouldHoldSomethingBackAreRefused() {
        insert(1);
        Map.of(
                        "filter",
                        "[{'field':'kind','rule':'regular','ruleValue':'a'}]",
                        "wheresql",
                        "'where id > 1'",
                        "needCols",
                        "'id'",
                        "colName",
                        "'id'",
                        "startId",
                        "'2'",
                        "numDump",
                        "'1'")
                .forEach((item, value) -> assertThat(duckula.run(
                                        "tail",
                                        "--source",
                                        Tails.source(mysql),
                                        "--rule",
                                        database + "`t`{'" + item + "':" + value + "}",
                                        "--from",
                                        fileStart,
                                        "--until",
                                        "now")
                                .assertFailure(2, "the item " + item, "use a task")
                                .stdout())
                        .isEmpty());
    }

    @Test
    void aPasswordInTheAddressIsRefusedAndNotRepeated() {
        assertThat(Tails.run(duckula, database, "--source", "mysql://root:hunter2@" + mysql.address())
                        .assertFailure(2, "MYSQL_PWD")
                        .stderr())
                .doesNotContain("hunter2");
    }
}
