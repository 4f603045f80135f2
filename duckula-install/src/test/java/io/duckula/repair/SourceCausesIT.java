package io.duckula.repair;

import static io.duckula.repair.RepairRig.CONSUMER;
import static io.duckula.repair.RepairRig.TASK;
import static io.duckula.repair.RepairRig.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.sandbox.MysqlBuild;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.testing.SharedServers;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the source does to rows without logging them is repaired with no command. */
class SourceCausesIT extends RepairTests {
    @ParameterizedTest
    @EnumSource
    void aTaskFollowsATruncateADefaultACascadeAndADrop(Target target) {
        createFamily(target);
        rig.declareTask(rig.rules("t", "child", "log_"));
        rig.start(TASK);
        causeDrift();
        assertThat(rig.causes(TASK)).contains("first-load", "truncate", "columns", "cascade", "drop");
        assertThat(rig.warnings(TASK)).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"REDIS", "ELASTICSEARCH"})
    void soDoesAConsumer(Target target) {
        createFamily(target);
        rig.declareConsumer("", rig.rules("t", "child", "log_"));
        rig.start(TASK, CONSUMER);
        causeDrift();
        assertThat(rig.warnings(CONSUMER)).isEmpty();
        assertThat(rig.warnings(TASK))
                .as("the topic's other readers were sent no deletes")
                .contains("truncate:NAME.t");
    }

    private void createFamily(Target target) {
        rig = new RepairRig(data, target);
        rig.create("log_2024", 1, 5);
        rig.create("log_2025", 6, 9);
        rig.create("parent", 1, 9);
        rig.sql(
                "CREATE TABLE child (id INT PRIMARY KEY, note VARCHAR(20), FOREIGN KEY (id) REFERENCES parent (id) ON DELETE CASCADE)");
        rig.insert("child", 1, 9);
    }

    private void causeDrift() {
        rig.awaitEqual("t");
        rig.awaitEqual("child");
        rig.sql(
                "TRUNCATE t",
                "INSERT INTO t VALUES (3, 'after')",
                "DELETE FROM parent WHERE id < 4",
                "DROP TABLE log_2024");
        rig.awaitEqual("t");
        rig.awaitEqual("child");
        rig.awaitEqual("log", "NAME.log_2025");
        rig.sql("ALTER TABLE t ADD n INT NOT NULL DEFAULT 7");
        rig.awaitEqual("t");
    }

    @Test
    void theEntriesOfADroppedTableGoAlsoIfItHadAnAreaOfItsOwn() {
        load(Target.REDIS, "");
        rig.sql("DROP TABLE t");
        rig.awaitRows("t", Map.of());
    }

    @Test
    void aChangeInATableThatAFilterQueriesIsFollowed() {
        rig = new RepairRig(data, Target.REDIS);
        rig.create("wanted", 1, 5);
        rig.declareTask(rig.rules("t")
                + ", filters: [{table: NAME.t, kind: sql, value: 'select 1 from NAME.wanted where id=@{id}'}]");
        rig.start(TASK);
        rig.awaitEqual("t", "NAME.t WHERE id <= 5");
        rig.sql("UPDATE wanted SET id = id + 10 WHERE id < 3");
        rig.awaitEqual("t", "NAME.t WHERE id IN (3, 4, 5, 11, 12)");
    }

    @Test
    void soIsOneThatAConsumersOwnFilterQueries() {
        rig = new RepairRig(data, Target.REDIS);
        rig.create("wanted", 1, 5);
        rig.declareConsumer("", rig.rules("t"));
        rig.start(TASK, CONSUMER);
        rig.awaitEqual("t");

        rig.declareConsumer(
                "",
                rig.rules("t")
                        + ", filters: [{table: NAME.t, kind: sql, value: 'select 1 from NAME.wanted where id=@{id}'}]");
        rig.awaitEqual("t", "NAME.t WHERE id <= 5");
        rig.sql("UPDATE wanted SET id = id + 10 WHERE id < 3");
        rig.awaitEqual("t", "NAME.t WHERE id IN (3, 4, 5, 11, 12)");
        assertThat(rig.warnings(TASK)).isEmpty();
    }

    @Test
    void whatTheTriggersOfALoggedStatementWriteIsRepaired() {
        assumeTrue(
                SharedServers.mysql().build() != MysqlBuild.MARIADB,
                "Only MySQL logs the databases that a statement uses");
        load(Target.REDIS, "");
        rig.sql(
                "CREATE DATABASE other_NAME",
                "CREATE TABLE other_NAME.sums (id INT PRIMARY KEY)",
                "CREATE TABLE other_NAME.inbox (id INT PRIMARY KEY)",
                "CREATE TABLE inbox (id INT PRIMARY KEY)",
                "CREATE TRIGGER other_NAME.passes AFTER INSERT ON other_NAME.inbox FOR EACH ROW DELETE FROM NAME.t WHERE id = NEW.id",
                "CREATE TRIGGER passes AFTER INSERT ON inbox FOR EACH ROW DELETE FROM t WHERE id = NEW.id");

        // A checksum tool reads captured tables in such a statement, and changes none.
        rig.sql("SET binlog_format = STATEMENT", "INSERT INTO other_NAME.sums SELECT SUM(id) FROM NAME.t");
        rig.sql("DELETE FROM t WHERE id = 1");
        rig.awaitEqual("t");
        assertThat(rig.causes(TASK)).containsExactly("first-load");

        for (String write : List.of("other_NAME.inbox VALUES (2)", "inbox VALUES (3)")) {
            rig.sql("SET binlog_format = STATEMENT", "INSERT INTO " + write);
            rig.awaitEqual("t");
        }
        assertThat(rig.inTarget("t")).hasSize(17);
        assertThat(rig.warnings(TASK)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFailoverWhileTheTaskIsDownIsRepairedUnlessItHadStoppedCleanly(boolean killed) {
        try (MysqlServer primary = MysqlServer.start();
                MysqlServer replica = MysqlServer.builder().serverId(2).start()) {
            assumeTrue(primary.gtid(), "failover needs GTIDs");
            replica.replicateFrom(primary);
            rig = new RepairRig(data, Target.REDIS, primary);
            rig.declareTask(rig.rules("t"));
            rig.start(TASK);
            rig.awaitEqual("t");
            rig.stop(TASK);
            eventually(() -> assertThat(replica.gtidSet()).contains(primary.gtidSet()));
            replica.stopReplicating();

            if (killed) {
                rig.killAfter(() -> {}, TASK);
                // This is what the task may have sent in the second after its last checkpoint.
                Target.REDIS.addStranger(rig.name, "t");
            }
            primary.kill();
            rig.apply("{kind: instance, id: i, timeZone: UTC, host: '" + replica.address() + "', user: root}");
            rig.start(TASK);
            replica.execute("DELETE FROM " + rig.name + ".t WHERE id = 1");

            rig.awaitRows("t", Target.select(replica, rig.name + ".t"));
            assertThat(rig.causes(TASK).contains("failover")).isEqualTo(killed);
            rig.stop(TASK);
        }
    }

    @Test
    void aShardWhoseCounterReachesTheNextStopsTheTaskBeforeItOverwrites() {
        rig = new RepairRig(data, Target.REDIS);
        rig.create("part_1", 1, 5);
        rig.create("part_2", 8, 9);
        rig.declareTask(rig.rules("part_"));
        rig.start(TASK);
        rig.insert("part_1", 6, 7);
        eventually(() -> assertThat(rig.inTarget("part")).hasSize(9));

        rig.sql("INSERT INTO part_1 VALUES (8, 'second owner')");

        assertThat(rig.failure(TASK)).contains("key-clash", "part_1", "part_2");
        assertThat(rig.inTarget("part").get("8")).containsEntry("note", "n8");
    }

    @Test
    void aRowThatWasDeletedBetweenTwoRunsOfADumpGoes() {
        rig = new RepairRig(data, Target.REDIS);
        SpecKey dump = new SpecKey(Kind.DUMP, "d");
        rig.apply("{kind: dump, id: d, instance: i, middleware: m, " + rig.rules("t") + "}");
        rig.engine.run(dump).run();
        rig.sql("DELETE FROM t WHERE id = 2");
        rig.engine.run(dump).run();
        rig.declareTask(rig.rules("t") + ", from: 'dump:d'");
        rig.start(TASK);
        rig.awaitEqual("t");
    }

    @Test
    void aPurgedLogAndACrashThatCutTheLogAreRepaired() throws IOException {
        try (MysqlServer mysql = MysqlServer.start()) {
            rig = new RepairRig(data, Target.REDIS, mysql);
            rig.declareTask(rig.rules("t"));
            rig.start(TASK);
            eventually(() -> assertThat(rig.causes(TASK)).contains("first-load"));
            rig.stop(TASK);
            rig.sql("DELETE FROM t WHERE id > 2", "FLUSH BINARY LOGS");
            eventually(() -> {
                rig.sql("PURGE BINARY LOGS TO '" + mysql.position().split(":")[0] + "'");
                assertThat(mysql.query("SHOW BINARY LOGS")).hasSize(1);
            });
            rig.start(TASK);
            eventually(() -> assertThat(rig.inTarget("t")).containsOnlyKeys("1", "2"));
            eventually(() -> assertThat(rig.causes(TASK)).contains("purged"));
            rig.stop(TASK);

            // The tables have rows that the log lacks, as after a power cut with sync_binlog=0.
            rig.sql(
                    "SET sql_log_bin = 0",
                    "INSERT INTO t VALUES (50, 'lost')",
                    "SET sql_log_bin = 1",
                    "FLUSH ENGINE LOGS");
            mysql.kill();
            mysql.restart();
            rig.start(TASK);
            eventually(() -> assertThat(rig.inTarget("t")).containsOnlyKeys("1", "2", "50"));
            eventually(() -> assertThat(rig.causes(TASK)).contains("crash"));
            rig.stop(TASK);
        }
    }
}
