package io.duckula.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.sandbox.MysqlServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One transaction of four times the heap. */
@Tag("long")
class LargeTransactionIT {
    private static final int ROWS = 1 << 17;
    private static final int ROW_BYTES = 1 << 13;

    @TempDir
    Path folder;

    @Test
    void aGigabytePassesInOrderWithTheDefaultHeap() throws IOException {
        try (MysqlServer mysql = MysqlServer.start()) {
            String start = mysql.position();
            String database = Tails.newDatabase(mysql);
            // Rewriting a few rows fills the binlog without filling a table. Each update logs two images.
            mysql.execute(
                    "USE " + database,
                    "CREATE TABLE t (id INT PRIMARY KEY, n INT, pad VARCHAR(" + ROW_BYTES + ") CHARSET ascii)",
                    "INSERT INTO t VALUES (0, 0, REPEAT('x', " + ROW_BYTES + "))");
            for (int rows = 1; rows < 256; rows *= 2) {
                mysql.execute(
                        "INSERT INTO " + database + ".t SELECT id + " + rows + ", n, pad FROM " + database + ".t");
            }
            List<String> transaction = new ArrayList<>(List.of("BEGIN"));
            transaction.addAll(
                    Collections.nCopies(ROWS / 2 / 256, "UPDATE " + database + ".t SET n = n + 1 ORDER BY id"));
            transaction.add("COMMIT");
            mysql.execute(transaction.toArray(String[]::new));
            assertThat(Files.size(Tails.fileOf(mysql, start))).isGreaterThan(1L << 30);

            ProcessBuilder command = new ProcessBuilder(
                            Duckula.HOME.resolve("bin/duckula").toString(),
                            "tail",
                            "--source",
                            Tails.source(mysql),
                            "--rule",
                            database + "`t`{}",
                            "--from",
                            start,
                            "--until",
                            "now")
                    .redirectError(folder.resolve("stderr").toFile());
            command.environment()
                    .putAll(Map.of(
                            "DUCKULA_DATA", folder.toString(), "DUCKULA_JAVA_OPTS", "-Xmx256m", "MYSQL_PWD", ""));
            Process tail = command.start();
            int updates = 0;
            try (BufferedReader lines = tail.inputReader(UTF_8)) {
                for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                    if (line.startsWith("{\"op\":\"update\"")) {
                        assertThat(line)
                                .contains("\"after\":{\"id\":" + updates % 256 + ",\"n\":" + (updates / 256 + 1) + ",");
                        updates++;
                    }
                }
                assertThat(tail.onExit().join().exitValue())
                        .as(Files.readString(folder.resolve("stderr")))
                        .isZero();
            } finally {
                tail.destroyForcibly();
            }
            assertThat(updates).isEqualTo(ROWS / 2);
        }
    }
}
