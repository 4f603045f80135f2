package io.duckula.e2e;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.duckula.sandbox.MysqlBuild;
import io.duckula.sandbox.MysqlServer;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Long runs of DDL and of savepoints. Each size has the same heap, a quarter of the default. */
@Tag("long")
class LongRunsIT {
    private static final int COLUMNS = 500;
    private static final int EVENT_SIZE_OFFSET = 9;

    @TempDir
    Path folder;

    private MysqlServer mysql;
    private TaskRig rig;

    @BeforeEach
    void createTables() {
        // MariaDB runs DDL ten times as fast as MySQL, and with GTIDs it lets a transaction write to a MyISAM table.
        mysql = MysqlServer.builder(MysqlBuild.MARIADB).start();
        rig = new TaskRig(folder, mysql).tables("orders");
        rig.duckula.javaOption("-Xmx64m");
        sql(
                "CREATE TABLE orders (id INT PRIMARY KEY, gone INT)",
                IntStream.range(0, COLUMNS)
                        .mapToObj(column -> "c" + column + " INT")
                        .collect(Collectors.joining(", ", "CREATE TABLE wide (", ")")));
    }

    @AfterEach
    void stop() {
        if (rig != null) {
            rig.close();
        }
        if (mysql != null) {
            mysql.close();
        }
    }

    private void sql(String... statements) {
        mysql.execute(Stream.concat(Stream.of("USE " + rig.database), Stream.of(statements))
                .toArray(String[]::new));
    }

    @Test
    void manyRenamesOnAnUncapturedTable() {
        renames(1000);
    }

    @Test
    void tenThousandRenamesOnAnUncapturedTable() {
        renames(10_000);
    }

    private void renames(int count) {
        String start = mysql.position();
        rig.apply().start().sigterm().assertSuccess();
        // The server cannot tell what this column was, so a rewind over it depends on the task's history.
        sql("INSERT INTO orders VALUES (1, 11)", "ALTER TABLE orders DROP gone");
        String afterDrop = mysql.position();
        sql(IntStream.range(0, count)
                .mapToObj(step -> "ALTER TABLE wide CHANGE c" + (step == 0 ? 0 : COLUMNS + step - 1) + " c"
                        + (COLUMNS + step) + " INT")
                .toArray(String[]::new));
        sql("INSERT INTO orders VALUES (2)");
        deliver(2);

        sql("INSERT INTO orders VALUES (3)");
        deliver(3);
        assertThat(rig.duckula.run("schema", "t").assertSuccess().stdout())
                .contains("orders")
                .doesNotContain("gone");
        assertThat(Tails.written(
                        rig.duckula
                                .run(
                                        "tail",
                                        "--source",
                                        Tails.source(mysql),
                                        "--rule",
                                        rig.database + "`orders|wide`{}",
                                        "--from",
                                        afterDrop,
                                        "--until",
                                        "now")
                                .assertSuccess()
                                .lines(),
                        "id"))
                .containsExactly("2", "3");

        rig.duckula.run("position", "t", "--set", start).assertSuccess();
        deliver(6);
        assertThat(rig.lines())
                .filteredOn(line -> line.contains("{\"id\":1,\"gone\":11}"))
                .hasSize(2);
    }

    /** Runs the task until the topic has this many records. */
    private void deliver(int records) {
        Duckula.Running task = rig.start();
        await().pollInSameThread()
                .atMost(TaskRig.PATIENCE)
                .until(() -> !task.isAlive() || rig.records().size() >= records);
        task.sigterm().assertSuccess();
        assertThat(rig.records()).hasSize(records);
    }

    @Test
    void manyReleasedSavepoints() throws SQLException {
        // Few with very long names take as much memory as millions, and far less of the server's time.
        savepoints(8000, "s".repeat(8000));
    }

    @Test
    void twoMillionReleasedSavepoints() throws SQLException {
        savepoints(2_000_000, "s");
    }

    private void savepoints(int count, String prefix) throws SQLException {
        sql("CREATE TABLE plain (id INT) ENGINE = MyISAM");
        rig.apply().start().sigterm().assertSuccess();
        try (Connection connection = DriverManager.getConnection("jdbc:mariadb://" + mysql.address() + "/"
                        + rig.database + "?user=root&allowMultiQueries=true");
                Statement statement = connection.createStatement()) {
            statement.execute("BEGIN; INSERT INTO wide () VALUES ()");
            setAndRelease(0, count / 2, prefix, statement);
            statement.execute("INSERT INTO orders (id) VALUES (1); SAVEPOINT kept; INSERT INTO orders (id) VALUES (2)");
            setAndRelease(count / 2, count, prefix, statement);
            // After a write that cannot be undone, the server logs the rollback and keeps the rows in its log.
            statement.execute(
                    "INSERT INTO plain VALUES (1); ROLLBACK TO KEPT; INSERT INTO orders (id) VALUES (3); COMMIT");
        }
        deliver(2);
        assertThat(Tails.written(rig.lines(), "id")).containsExactlyInAnyOrder("1", "3");
    }

    @Test
    void twentyMillionSavepointsInAFile() throws IOException {
        String start = Tails.rotate(mysql);
        sql(
                "BEGIN",
                "INSERT INTO orders (id) VALUES (1)",
                "SAVEPOINT s00000000",
                "INSERT INTO orders (id) VALUES (2)",
                "COMMIT");
        Tails.rotate(mysql);
        Path file = folder.resolve("binlog.000001");
        repeatSavepoint(Files.readAllBytes(Tails.fileOf(mysql, start)), 20_000_000, file);
        assertThat(Tails.written(
                        Tails.run(rig.duckula, rig.database, "--files", file.toString())
                                .assertSuccess()
                                .lines(),
                        "@1"))
                .containsExactly("1", "2");
    }

    /** A server would take long to log so many, so the one event of a real log is repeated under new names. */
    private static void repeatSavepoint(byte[] log, int count, Path file) throws IOException {
        ByteBuffer events = ByteBuffer.wrap(log).order(ByteOrder.LITTLE_ENDIAN);
        int digits = new String(log, ISO_8859_1).indexOf("s00000000") + 1;
        int start = 4;
        while (start + events.getInt(start + EVENT_SIZE_OFFSET) < digits) {
            start += events.getInt(start + EVENT_SIZE_OFFSET);
        }
        int size = events.getInt(start + EVENT_SIZE_OFFSET);
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
            out.write(log, 0, start);
            for (int number = 0; number < count; number++) {
                events.put(digits, Integer.toString(10_000_000 + number).getBytes(ISO_8859_1));
                CRC32 checksum = new CRC32();
                checksum.update(log, start, size - Integer.BYTES);
                events.putInt(start + size - Integer.BYTES, (int) checksum.getValue());
                out.write(log, start, size);
            }
            out.write(log, start + size, log.length - start - size);
        }
    }

    private static void setAndRelease(int from, int to, String prefix, Statement statement) throws SQLException {
        for (int next = from; next < to; next += 100) {
            statement.execute(IntStream.range(next, next + 100)
                    .mapToObj(number -> prefix + number)
                    .map(name -> "SAVEPOINT " + name + "; RELEASE SAVEPOINT " + name)
                    .collect(Collectors.joining("; ")));
        }
    }
}
