package io.duckula.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.duckula.sandbox.MysqlServer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Events of nearly a fifth of the heap. Their server is their own, so that no other test has to read them. */
class LargeRowsIT {
    private static final int MEGABYTE = 1 << 20;
    private static MysqlServer mysql;

    @TempDir
    Path folder;

    private TaskRig rig;
    private String start;

    @BeforeAll
    static void startServer() {
        mysql = MysqlServer.start();
    }

    @AfterAll
    static void stopServer() {
        if (mysql != null) {
            mysql.close();
        }
    }

    @BeforeEach
    void createTable() {
        rig = new TaskRig(folder, mysql);
        rig.duckula.javaOption("-Xmx64m");
        sql("CREATE TABLE t (id INT PRIMARY KEY, bytes LONGBLOB, words LONGTEXT, document JSON)");
        start = Tails.rotate(mysql);
    }

    @AfterEach
    void stop() {
        if (rig != null) {
            rig.close();
        }
    }

    private void sql(String... statements) {
        mysql.execute(Stream.concat(Stream.of("USE " + rig.database), Stream.of(statements))
                .toArray(String[]::new));
    }

    private static String insertText(int id, int megabytes) {
        return "INSERT INTO t (id, words) VALUES (" + id + ", REPEAT('a', " + megabytes * MEGABYTE + "))";
    }

    private static String insertBlob(int id, int megabytes) {
        return "INSERT INTO t (id, bytes) VALUES (" + id + ", REPEAT('abc', " + megabytes * MEGABYTE / 3 + "))";
    }

    /** Six changes in one transaction, all but one of about this size. */
    private void changeEachKindOfColumn(int megabytes) {
        sql(
                "BEGIN",
                insertBlob(1, megabytes),
                "INSERT INTO t (id, words) VALUES (2, REPEAT('a \"b\" 中\n  ', " + megabytes * MEGABYTE / 12 + "))",
                "INSERT INTO t (id, document) VALUES (3, CONCAT('[', REPEAT('{\"name\": \"0123456789012345678\"},', "
                        + megabytes * 24_000 + "), '1]'))",
                "DELETE FROM t WHERE id = 1",
                insertBlob(4, megabytes / 2),
                "UPDATE t SET bytes = REVERSE(bytes) WHERE id = 4",
                "COMMIT");
    }

    private void assertEachKindArrived(List<String> lines, int megabytes) {
        for (String value : List.of(
                "YWJj".repeat(megabytes * MEGABYTE / 3),
                "a \\\"b\\\" 中\\n  ".repeat(megabytes * MEGABYTE / 12),
                "Y2Jh".repeat(megabytes / 2 * MEGABYTE / 3),
                "\\\"0123456789012345678\\\"}")) {
            assertThat(lines.stream().anyMatch(line -> line.contains(value)))
                    .as("a line with %.20s", value)
                    .isTrue();
        }
        assertThat(lines.size()).isEqualTo(6);
    }

    private Duckula.Result tail(String... options) {
        return Tails.live(
                rig.duckula,
                mysql,
                rig.database,
                Stream.concat(Stream.of("--from", start), Stream.of(options)).toArray(String[]::new));
    }

    private List<String> runTask(int records) {
        Duckula.Running task = rig.task("from", "'" + start + "'").apply().start();
        await().pollInSameThread()
                .atMost(TaskRig.PATIENCE)
                .until(() -> !task.isAlive() || rig.records().size() >= records);
        task.sigterm().assertSuccess();
        return rig.lines();
    }

    @Test
    void tailPrintsEachKindOfColumn() {
        changeEachKindOfColumn(12);
        assertEachKindArrived(tail().assertSuccess().lines(), 12);
    }

    @Test
    void aTaskDeliversEachKindOfColumn() {
        changeEachKindOfColumn(8);
        assertEachKindArrived(runTask(6), 8);

        sql(insertText(5, 1), insertBlob(6, 12));
        rig.run().assertFailure(1, "[message-too-large]", "-Xmx");
        assertThat(rig.records().size()).isEqualTo(7);
    }

    @ParameterizedTest
    @Tag("long")
    @ValueSource(
            strings = {
                "debezium",
                "canal",
                "maxwell",
                "plain-json",
                "sql",
                "undo-sql",
                "protobuf3",
                "duckula3",
                "protobuf2",
                "thrift"
            })
    void everyFormatPrintsThem(String format) {
        changeEachKindOfColumn(12);
        if (format.endsWith("sql")) {
            tail("--format", format).assertFailure(1, "[format-too-large]", "-Xmx123m");
            rig.duckula.javaOption("-Xmx123m");
        }
        String printed = tail("--format", format).assertSuccess().stdout();
        if (format.equals("undo-sql")) {
            // An insert is undone by its key, so only the deleted and the overwritten blob are printed.
            assertThat(printed.contains("'" + "616263".repeat(4 * MEGABYTE) + "'"))
                    .isTrue();
            assertThat(printed.contains("'" + "616263".repeat(2 * MEGABYTE) + "'"))
                    .isTrue();
        } else {
            assertThat(printed.length()).isGreaterThan(48 * MEGABYTE);
        }
    }

    @Test
    void aRowThatGrowsTooMuchInItsMessageIsRefused() {
        sql("INSERT INTO t (id) VALUES (1)", "INSERT INTO t (id, words) VALUES (2, REPEAT(CHAR(1), 12 << 20))");
        assertThat(Tails.written(
                        tail().assertFailure(1, "[format-too-large]", rig.database + ".t", "-Xmx")
                                .lines(),
                        "id"))
                .containsExactly("1");
    }

    private void insertTen(boolean inOneTransaction, IntFunction<String> insert) {
        List<String> statements =
                new ArrayList<>(IntStream.range(0, 10).mapToObj(insert).toList());
        statements.add(0, "SET autocommit = " + (inOneTransaction ? 0 : 1));
        statements.add("COMMIT");
        sql(statements.toArray(String[]::new));
    }

    @ParameterizedTest
    @Tag("long")
    @ValueSource(booleans = {false, true})
    void tailPrintsTenInTheSameHeap(boolean inOneTransaction) {
        insertTen(inOneTransaction, id -> insertBlob(id, 12));
        assertThat(tail().assertSuccess()
                        .stdout()
                        .lines()
                        .filter(line -> line.length() > 16 * MEGABYTE)
                        .count())
                .isEqualTo(10);
    }

    @ParameterizedTest
    @Tag("long")
    @ValueSource(booleans = {false, true})
    void aTaskDeliversTenInTheSameHeap(boolean inOneTransaction) {
        insertTen(inOneTransaction, id -> insertText(id, 12));
        assertThat(runTask(10).stream()
                        .filter(line -> line.length() > 12 * MEGABYTE)
                        .count())
                .isEqualTo(10);
    }

    @Test
    @Tag("long")
    void tenTimesTheRowInTenTimesTheHeap() {
        sql(insertBlob(1, 120));
        rig.duckula.javaOption("-Xmx640m");
        assertThat(tail().assertSuccess().stdout().length()).isGreaterThan(160 * MEGABYTE);
    }
}
