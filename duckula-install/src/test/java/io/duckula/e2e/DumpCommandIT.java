package io.duckula.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.testing.SharedServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged {@code duckula run dump}, into Kafka. */
class DumpCommandIT {
    private static final Path CASES = Path.of("src/test/resources/cases");
    private static final Pattern VALUES_AND_KEYS = Pattern.compile("(0\\d|1[0-4]|36)-.*");

    private MysqlServer mysql;
    private TaskRig rig;

    @BeforeEach
    void connect(@TempDir Path folder) {
        mysql = SharedServers.mysql();
        rig = new TaskRig(folder, mysql);
    }

    @AfterEach
    void disconnect() {
        if (rig != null) {
            rig.close();
        }
    }

    private void declare(String members) {
        rig.tryToApply("{kind: dump, id: d, task: t, " + members + "}").assertSuccess();
    }

    /** Each case has a database of its own, and one dump and one tail read them all. */
    @Test
    void theCasesGiveTheSameRowsAsFromTheBinlog() throws IOException {
        String start = mysql.position();
        int cases = 0;
        try (Stream<Path> all = Files.list(CASES)) {
            for (Path script : all.sorted().toList()) {
                if (VALUES_AND_KEYS.matcher(script.getFileName().toString()).matches()
                        && (mysql.build().isMysql8OrLater()
                                || !Files.readString(script).contains("-- needs: mysql8"))) {
                    String database = rig.database + "_" + ++cases;
                    mysql.execute("CREATE DATABASE " + database + " CHARACTER SET utf8mb4");
                    mysql.runScript(database, Files.readAllBytes(script));
                }
            }
        }
        rig.databases(rig.database + "_");
        declare("chunkRows: 3");

        rig.duckula.run("check", "dump", "d").assertSuccess();
        rig.duckula.env("TZ", "America/St_Johns").run("run", "dump", "d").assertSuccess();

        List<String> logged = Tails.live(rig.duckula, mysql, rig.database + "_", "--from", start)
                .assertSuccess()
                .lines();
        assertThat(cases).isGreaterThan(10);
        assertThat(rows(rig.lines())).hasSizeGreaterThan(100).containsExactlyInAnyOrderElementsOf(rows(logged));
    }

    /** The rows that lines leave, each with its table and key. */
    private static List<String> rows(List<String> lines) {
        List<String> rows = new ArrayList<>();
        for (String line : lines) {
            JsonNode change = FoldedTables.parse(line);
            String table = change.get("db") + "." + change.get("table") + change.get("key");
            if (change.hasNonNull("before")) {
                assertThat(rows.remove(table + change.get("before"))).as(line).isTrue();
            }
            if (change.hasNonNull("after")) {
                rows.add(table + change.get("after"));
            }
        }
        return rows;
    }

    @Test
    @Tag("long")
    void aKilledDumpResumesAfterItsLastAcknowledgedChunk() {
        int count = 1000;
        Writer.createTable(mysql, rig.database);
        mysql.execute(IntStream.range(0, count)
                .mapToObj(id -> "(" + id * id + ")")
                .collect(Collectors.joining(",", "INSERT INTO " + rig.database + ".orders (id) VALUES ", "")));
        declare("rowsPerSecond: 8");
        Duckula.Running dump = rig.duckula.start("run", "dump", "d");
        await().atMost(TaskRig.PATIENCE)
                .until(() -> rig.duckula.run("status").stdout().contains(".orders: "));
        dump.sigkill();

        declare("readers: 4");
        Duckula.Result resumed = rig.duckula.run("run", "dump", "d").assertSuccess();

        assertThat(resumed.stderr()).contains("resumes after");
        assertThat(Tails.written(rig.lines(), "id")).containsOnlyOnce("0");
        FoldedTables.allowingRepeats(rig.lines()).assertEqualTo(mysql, rig.database);
    }

    /** Narrow rows come first, so that the chunks are planned far too large for the wide ones. */
    @Test
    @Tag("long")
    void wideRowsDoNotOutgrowASmallHeap() {
        String table = rig.database + ".wide";
        mysql.execute(
                "SET sql_log_bin = 0",
                "CREATE TABLE " + table + " (id INT PRIMARY KEY, body LONGTEXT)",
                IntStream.range(0, 2400)
                        .mapToObj(id -> "(" + id + ", REPEAT('x', " + (id < 2000 ? 1 : 400_000) + "))")
                        .collect(Collectors.joining(",", "INSERT INTO " + table + " VALUES ", "")));
        declare("readers: 8");

        rig.duckula.javaOption("-Xmx128m").run("run", "dump", "d").assertSuccess();

        assertThat(rig.duckula.run("status").stdout()).contains("2400 rows (100%)");
        mysql.execute("DROP TABLE " + table);
    }
}
