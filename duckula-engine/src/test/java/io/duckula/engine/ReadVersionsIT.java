package io.duckula.engine;

import static io.duckula.engine.DumpRig.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.duckula.common.job.JobState;
import io.duckula.common.source.read.SnapshotReader;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.RetriableException;
import io.duckula.sandbox.MysqlBuild;
import io.duckula.sandbox.MysqlServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Reads beside the binlog, on a server of this class's own, which it stalls, restarts and resets. */
@Timeout(120)
class ReadVersionsIT {
    private static MysqlServer mysql;
    private DumpRig rig;

    @BeforeAll
    static void startServer() {
        mysql = MysqlServer.start();
    }

    @AfterAll
    static void closeServer() {
        if (mysql != null) {
            mysql.close();
        }
    }

    @BeforeEach
    void connect(@TempDir Path data) {
        rig = new DumpRig(mysql, data);
        rig.numbers("t", 2);
        rig.declareTask("t`{}");
        rig.declareDump("t`{}");
    }

    @AfterEach
    void disconnect() {
        if (rig != null) {
            rig.close();
        }
    }

    private long versionOf(String text) {
        rig.awaitArrival(text);
        return rig.target.arrivals.stream()
                .filter(arrival -> arrival.text().equals(text))
                .findFirst()
                .orElseThrow()
                .version();
    }

    @Test
    void aReadRanksAboveWhatItSawAndBelowWhatFollows() {
        assertRanksBetweenChanges();
    }

    private void assertRanksBetweenChanges() {
        rig.startTask();
        rig.sql("UPDATE t SET note = 'before'");
        long before = versionOf("UPDATE t [2, before]");
        rig.dump();
        long read = versionOf("READ t [2, before]");
        rig.sql("UPDATE t SET note = 'after'");

        assertThat(read).isGreaterThan(before).isLessThan(versionOf("UPDATE t [1, after]") - 1);
        assertThat(rig.target.contexts.get(0).sourceVersion()).isGreaterThan(versionOf("UPDATE t [2, after]"));
    }

    @Test
    void gtidsOfARestoredBackupDoNotLiftReadsAboveLaterChanges() {
        assumeTrue(mysql.build().isMysql8OrLater() && mysql.gtid());
        mysql.execute("SET GLOBAL gtid_purged = '+aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaa:1-5000'");

        assertRanksBetweenChanges();
    }

    @Test
    void readsAfterAResetOfTheLogRankAboveAllEarlierOnes() {
        try (SnapshotReader reader = rig.reader()) {
            long old = reader.version();
            boolean renamed = mysql.build() == MysqlBuild.MYSQL_8_4 || mysql.build() == MysqlBuild.MYSQL_9;
            mysql.execute(renamed ? "RESET BINARY LOGS AND GTIDS" : "RESET MASTER");

            assertThatThrownBy(reader::version).isInstanceOf(RetriableException.class);
            assertThat(reader.version()).isGreaterThan(old);
        }
    }

    /** Without a replica to answer, a semi-synchronous commit stays logged but invisible until the wait is turned off. */
    @Test
    void readsWaitForWhatIsLoggedButNotYetVisible() {
        rig.startTask();
        PluginContext plugin = rig.target.contexts.get(0);
        String query = "SELECT note FROM " + rig.database + ".t WHERE id = ";
        String semiSync = enableSemiSync();
        CompletableFuture<Void> commit = inThread(() -> rig.sql("UPDATE t SET note = 'new' WHERE id = 1"));
        List<List<@Nullable String>> answer = new ArrayList<>();
        List<CompletableFuture<Void>> reads;
        try {
            rig.awaitArrival("UPDATE t [1, new]");
            assertThat(mysql.queryString(query + 1)).isEqualTo("v");
            reads = List.of(
                    rig.start(DumpRig.DUMP).ended(),
                    inThread(() -> answer.addAll(plugin.query(query + "?", List.of(1), 1))));
            await().atMost(PATIENCE).until(() -> rig.target.contexts.size() == 2);
            await().during(Duration.ofSeconds(2)).until(() -> reads.stream().noneMatch(CompletableFuture::isDone));
        } finally {
            mysql.execute("SET GLOBAL " + semiSync + "_enabled = OFF");
        }
        commit.join();
        reads.forEach(CompletableFuture::join);

        assertThat(answer).containsExactly(List.of("new"));
        assertThat(versionOf("READ t [1, new]")).isGreaterThan(versionOf("UPDATE t [1, new]"));
    }

    /** Returns the prefix of its variables. */
    private static String enableSemiSync() {
        String role = mysql.build().isMysql8OrLater() ? "source" : "master";
        String prefix = "rpl_semi_sync_" + role;
        if (mysql.build() != MysqlBuild.MARIADB) {
            mysql.execute("INSTALL PLUGIN " + prefix + " SONAME 'semisync_" + role + ".so'");
        }
        mysql.execute(
                "SET GLOBAL " + prefix + "_timeout = 600000, GLOBAL " + prefix + "_wait_point = AFTER_SYNC",
                "SET GLOBAL " + prefix + "_enabled = ON");
        return prefix;
    }

    private static CompletableFuture<Void> inThread(Runnable work) {
        return CompletableFuture.runAsync(work, each -> new Thread(each).start());
    }

    @Test
    void aPluginsQueryBindsItsValuesAndCannotWrite() {
        rig.startTask();
        PluginContext plugin = rig.target.contexts.get(0);
        String table = rig.database + ".t";

        assertThat(plugin.query(
                        "SELECT id, ?, ?, ? FROM " + table + " ORDER BY id",
                        Arrays.asList("it's \\ 😀", new byte[] {0, 39}, null),
                        1))
                .containsExactly(Arrays.asList("1", "it's \\ 😀", "ACc=", null));
        assertThatThrownBy(() -> plugin.query("DELETE FROM " + table, List.of(), 1))
                .isInstanceOf(FatalException.class);
        assertThatThrownBy(() -> plugin.query("SELECT ?, ?", List.of(1), 1)).isInstanceOf(FatalException.class);
        assertThat(plugin.query("SELECT COUNT(*) FROM " + table, List.of(), 1)).containsExactly(List.of("2"));
    }

    @Test
    void aDumpRidesOutARestartOfItsSource() {
        rig.numbers("many", 40);
        rig.declareDump("many`{}", "rowsPerSecond: 12");
        rig.target.beforeNextBatch(() -> {
            mysql.kill();
            await().atMost(PATIENCE).until(() -> rig.status(DumpRig.DUMP).state() == JobState.RETRYING);
            mysql.restart();
        });

        assertThat(rig.dump()).isEqualTo(DumpRig.reads("many", 1, 40));
    }
}
