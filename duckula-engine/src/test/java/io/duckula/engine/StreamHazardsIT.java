package io.duckula.engine;

import static io.duckula.engine.DumpRig.PATIENCE;
import static io.duckula.engine.DumpRig.TASK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.duckula.common.job.JobState;
import io.duckula.plugin.FatalException;
import io.duckula.sandbox.MysqlBuild;
import io.duckula.sandbox.MysqlServer;
import io.duckula.task.history.StoredPosition;
import io.duckula.task.position.GtidSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hazards of following a binlog that no SQL script shows, on a server of this class's own. See contributing/hazards.md. */
class StreamHazardsIT {
    private static MysqlServer mysql;

    @TempDir
    Path data;

    private DumpRig rig;

    @BeforeAll
    static void startServer() {
        mysql = MysqlServer.builder(MysqlBuild.MYSQL_8_4).gtid(true).start();
    }

    @AfterAll
    static void closeServer() {
        if (mysql != null) {
            mysql.close();
        }
    }

    @BeforeEach
    void connect() {
        rig = new DumpRig(mysql, data);
        rig.sql("CREATE TABLE t (id INT PRIMARY KEY, note TEXT)");
        rig.declareTask("t`{}", "snapshot: never");
    }

    @AfterEach
    void disconnect() {
        if (rig != null) {
            rig.close();
        }
    }

    /** One transaction. */
    private void insert(int from, int to, int noteLength) {
        rig.sql(
                "SET cte_max_recursion_depth = 100000",
                ("INSERT INTO t WITH RECURSIVE s (n) AS (SELECT %d UNION ALL SELECT n + 1 FROM s WHERE n < %d)"
                                + " SELECT n, REPEAT('x', %d) FROM s")
                        .formatted(from, to, noteLength));
    }

    private static List<String> inserts(int from, int to, String note) {
        return IntStream.rangeClosed(from, to)
                .mapToObj(id -> "INSERT t [" + id + ", " + note + "]")
                .toList();
    }

    @Test
    void aTransactionThatWasDeliveredInPartStaysOutOfTheCheckpointAndIsSentAgainWhole() {
        DumpRig.Running task = rig.startTask();
        String before = mysql.gtidSet();
        rig.target.beforeNextBatch(() -> rig.target.beforeNextBatch(() -> {
            throw new FatalException("The target broke.", "Mend it.");
        }));

        insert(1, 10_000, 1);

        assertThatThrownBy(task.ended()::join).hasMessageContaining("The target broke.");
        assertThat(rig.target.arrivals).hasSizeBetween(1, 9_999);
        assertThat(((StoredPosition) rig.history().position()).inLog().passed())
                .isEqualTo(GtidSet.parse(before, false));
        rig.target.arrivals.clear();
        rig.startTask();
        rig.awaitArrival("INSERT t [10000, x]");
        assertThat(rig.target.texts()).isEqualTo(inserts(1, 10_000, "x"));
    }

    /** While the target stalls, the first transaction fills the queue and the start of the second fills the socket. */
    @Test
    void aLinkThatIsDroppedInsideATransactionWhileTheTargetStallsLosesAndRepeatsNothing() {
        CompletableFuture<Void> stalling = new CompletableFuture<>();
        CompletableFuture<Void> released = new CompletableFuture<>();
        rig.startTask();
        rig.target.beforeNextBatch(() -> {
            stalling.complete(null);
            released.join();
        });
        String stalled = "SELECT id FROM information_schema.processlist"
                + " WHERE command LIKE 'Binlog Dump%' AND state = 'Sending to client'";
        try {
            insert(1, 500, 50_000);
            await().atMost(PATIENCE).until(stalling::isDone);
            insert(501, 1500, 50_000);
            List<List<String>> links =
                    await().atMost(PATIENCE).until(() -> mysql.query(stalled), all -> !all.isEmpty());
            links.forEach(link -> mysql.execute("KILL " + link.get(0)));
        } finally {
            released.complete(null);
        }

        rig.awaitArrival("INSERT t [1500, 50000 characters]");
        assertThat(rig.target.texts()).isEqualTo(inserts(1, 1500, "50000 characters"));
    }

    @Test
    void theCheckpointHoldsTheGtidsOfEveryServerWithTheirGapsFromBeforeTheFirstStart() {
        String other = "12345678-1234-1234-1234-123456789012";
        for (String gtid : List.of(other + ":3", other + ":7", other + ":import:1")) {
            rig.sql("SET gtid_next = '" + gtid + "'", "BEGIN", "COMMIT", "SET gtid_next = 'AUTOMATIC'");
        }
        rig.sql("FLUSH BINARY LOGS");
        DumpRig.Running task = rig.startTask();
        insert(1, 1, 1);
        rig.awaitArrival("INSERT t [1, x]");
        task.stop();

        assertThat(((StoredPosition) rig.history().position()).inLog().passed())
                .isEqualTo(GtidSet.parse(mysql.gtidSet(), false))
                .asString()
                .contains(other + ":3:7:import:1");
    }

    /** The server's catalog is no help: by the time the task reads on, it has only the last of three layouts. */
    @Test
    void shadowTablesThatAreNotCapturedBringTheirLayoutToTheSwap() {
        rig.startTask().stop();
        for (String change :
                List.of("DROP note, ADD amount INT UNSIGNED FIRST", "DROP amount, ADD state ENUM('a', 'b')")) {
            rig.sql(
                    "CREATE TABLE _t_new LIKE t",
                    "ALTER TABLE _t_new " + change,
                    "INSERT INTO _t_new (id) VALUES (99)",
                    "RENAME TABLE t TO _t_old, _t_new TO t",
                    "DROP TABLE _t_old",
                    change.contains("ENUM") ? "INSERT INTO t VALUES (2, 'b')" : "INSERT INTO t VALUES (4000000000, 1)");
        }

        rig.startTask();

        rig.awaitArrival("INSERT t [2, b]");
        assertThat(rig.target.texts()).containsExactly("INSERT t [4000000000, 1]", "INSERT t [2, b]");
    }

    @Test
    void withoutGtidsFilesPassNumber999999AndAnotherServerIsRefused() {
        try (MysqlServer first = MysqlServer.builder(MysqlBuild.MYSQL_8_4)
                        .gtid(false)
                        .serverId(2)
                        .start();
                DumpRig plain = new DumpRig(first, data)) {
            plain.sql("RESET BINARY LOGS AND GTIDS TO 999999", "CREATE TABLE t (id INT PRIMARY KEY, note TEXT)");
            plain.declareTask("t`{}", "snapshot: never");
            for (int id = 1; id <= 3; id++) {
                DumpRig.Running task = plain.startTask();
                plain.sql("INSERT INTO t VALUES (" + id + ", 'x')", "FLUSH BINARY LOGS");
                plain.awaitArrival("INSERT t [" + id + ", x]");
                task.stop();
            }
            assertThat(plain.target.texts()).isEqualTo(inserts(1, 3, "x"));
            assertThat(plain.target.arrivals.stream().map(MemoryTarget.Arrival::version))
                    .isSorted()
                    .doesNotHaveDuplicates();
            String reached = plain.history().position().text();

            plain.apply("{kind: instance, id: i, host: '" + mysql.address() + "', user: root}");

            assertThatThrownBy(plain.run(TASK)::run)
                    .isInstanceOf(FatalException.class)
                    .hasMessageContainingAll("an offset from another server", "last resort", "both clocks");
            assertThat(plain.history().position().text())
                    .hasToString(reached)
                    .asString()
                    .contains(".100000");
        }
    }

    @Test
    @Tag("long")
    void aLinkThatFallsSilentShowsAsLagAndThenAsAnOutage() throws Exception {
        rig.startTask();
        insert(1, 1, 1);
        rig.awaitArrival("INSERT t [1, x]");

        signal("STOP");
        try {
            await().atMost(PATIENCE).until(() -> rig.status(TASK), now -> now.lagMs() != null && now.lagMs() > 5000);
            await().atMost(PATIENCE).until(() -> rig.status(TASK).state() == JobState.RETRYING);
        } finally {
            signal("CONT");
        }

        insert(2, 2, 1);
        rig.awaitArrival("INSERT t [2, x]");
        assertThat(rig.target.texts()).isEqualTo(inserts(1, 2, "x"));
    }

    private static void signal(String name) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + mysql.pid())
                        .start()
                        .waitFor())
                .isZero();
    }

    /** It needs 9 GB of disk. Each update logs the large value twice, and leaves the table as small as it is. */
    @Test
    @Tag("long")
    void aTaskReadsAndResumesBeyondFourGigabytesOfOneFile() throws IOException {
        rig.sql(
                "CREATE TABLE ballast (id INT PRIMARY KEY, n INT, pad LONGBLOB)",
                "INSERT INTO ballast VALUES (1, 0, REPEAT('x', 4 << 20))");
        rig.startTask().stop();
        String file = mysql.position().split(":")[0];
        List<String> transaction = new ArrayList<>(List.of("BEGIN"));
        transaction.addAll(Collections.nCopies(520, "UPDATE ballast SET n = n + 1"));
        transaction.addAll(List.of("INSERT INTO t VALUES (1, 'x')", "COMMIT"));
        rig.sql(transaction.toArray(String[]::new));
        insert(2, 2, 1);
        // The file ends with the event that names the next: a header, an offset, the name and a checksum.
        long end = Files.size(mysql.binlogFolder().resolve(file)) - (19 + 8 + file.length() + 4);
        assertThat(end).isGreaterThan(1L << 32);

        assertThat(runUntil("INSERT t [2, x]")).isEqualTo(inserts(1, 2, "x"));
        assertThat(((StoredPosition) rig.history().move(file + ":" + end)).offset())
                .isEqualTo(end);
        assertThat(runUntil("INSERT t [2, x]")).isEqualTo(inserts(2, 2, "x"));
    }

    private List<String> runUntil(String arrival) {
        rig.target.arrivals.clear();
        DumpRig.Running task = rig.start(TASK);
        await().atMost(PATIENCE.multipliedBy(10))
                .until(() -> task.ended().isDone() || rig.target.texts().contains(arrival));
        task.stop();
        return rig.target.texts();
    }
}
