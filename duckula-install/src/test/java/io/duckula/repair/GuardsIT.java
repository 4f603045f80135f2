package io.duckula.repair;

import static io.duckula.repair.RepairRig.CONSUMER;
import static io.duckula.repair.RepairRig.TASK;
import static io.duckula.repair.RepairRig.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.sandbox.MysqlBuild;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.testing.SharedServers;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Wherever a target may hold what exists nowhere else, nothing is deleted unasked. */
class GuardsIT extends RepairTests {
    @ParameterizedTest
    @EnumSource
    void aStrangersRowsInTheAreaStopTheJobUntilAResyncClaimsIt(Target target) {
        rig = new RepairRig(data, target);
        rig.declareTask(rig.rules("t"));
        target.addStranger(rig.name, "t");
        rig.start(TASK);
        eventually(() -> assertThat(rig.causes(TASK)).contains("first-load"));
        assertThat(rig.warnings(TASK)).containsExactly("foreign:NAME.t");

        rig.sql("TRUNCATE t");

        assertThat(rig.failure(TASK)).contains("[area-not-owned]", "duckula resync t", "onDrift: keep");
        assertThat(rig.inTarget("t")).hasSize(21);

        rig.resync(TASK);
        assertThat(rig.inTarget("t")).isEmpty();
        rig.start(TASK);
        rig.insert("t", 1, 3);
        rig.awaitEqual("t");
        rig.sql("TRUNCATE t");
        rig.awaitEqual("t");
        assertThat(rig.warnings(TASK)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"onDrift: keep", "filters: [{table: NAME.t, kind: opttype, value: 'insert,update'}]"})
    void anArchiveAddsAndOverwritesAndKeepsTheRest(String archive) {
        load(Target.REDIS, ", " + archive);
        rig.sql(
                "TRUNCATE t",
                "INSERT INTO t VALUES (1, 'new'), (30, 'new')",
                "ALTER TABLE t ADD n INT NOT NULL DEFAULT 7");
        eventually(() -> assertThat(rig.causes(TASK)).contains("columns"));
        rig.resync(TASK);
        assertThat(rig.inTarget("t")).hasSize(21).containsEntry("1", Map.of("id", "1", "note", "new", "n", "7"));
    }

    @Test
    void anOpttypeFilterKeepsOnlyItsOwnTables() {
        rig = new RepairRig(data, Target.REDIS);
        rig.create("archive", 1, 5);
        rig.declareTask(rig.rules("t", "archive")
                + ", filters: [{table: NAME.archive, kind: opttype, value: 'insert,update'}]");
        rig.start(TASK);
        rig.awaitEqual("t");
        rig.sql("SET sql_log_bin = 0", "DELETE FROM t WHERE id < 9", "DELETE FROM archive", "SET sql_log_bin = 1");
        rig.resync(TASK);
        rig.awaitEqual("t");
        assertThat(rig.inTarget("archive")).hasSize(5);
    }

    @Test
    void aJobThatIsToStopAtDriftDeletesNothing() {
        load(Target.REDIS, ", onDrift: stop");
        rig.sql("TRUNCATE t");
        assertThat(rig.failure(TASK)).contains("[drift]", "truncated");
        rig.start(TASK);
        assertThat(rig.failure(TASK)).contains("[drift]");
        assertThat(rig.inTarget("t")).hasSize(20);

        rig.engine.requests(TASK).cancel(rig.status(TASK).requests().get(0).id());
        rig.start(TASK);
        rig.insert("t", 30, 30);
        eventually(() -> assertThat(rig.inTarget("t")).hasSize(21));
        assertThat(rig.warnings(TASK)).containsExactly("cancelled");
    }

    @Test
    void aTableThatTheAccountCanNoLongerSeeKeepsItsEntries() {
        rig = new RepairRig(data, Target.REDIS);
        rig.create("log_1", 1, 5);
        rig.create("log_2", 6, 9);
        rig.sql(
                "CREATE USER NAME IDENTIFIED BY 'secret'",
                "GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO NAME",
                "GRANT SELECT ON log_1 TO NAME",
                "GRANT SELECT ON log_2 TO NAME");
        rig.apply("{kind: instance, id: i, host: '" + SharedServers.mysql().address()
                + "', user: NAME, password: secret, timeZone: UTC}");
        rig.declareTask(rig.rules("log_"));
        rig.start(TASK);
        rig.awaitEqual("log", "(SELECT * FROM NAME.log_1 UNION SELECT * FROM NAME.log_2) x");

        rig.sql("REVOKE SELECT ON log_2 FROM NAME", "TRUNCATE log_1");

        assertThat(rig.failure(TASK)).contains("[table-hidden]", "log_2");
        assertThatThrownBy(() -> rig.resync(TASK)).hasMessageContaining("log_2");
        assertThat(rig.inTarget("log")).hasSize(9);
    }

    @Test
    void anEmptyServerBehindTheSameNameEmptiesNothing() {
        load(Target.REDIS, "");
        rig.stop(TASK);
        try (MysqlServer empty = MysqlServer.builder().serverId(77).start()) {
            empty.execute(
                    "CREATE DATABASE " + rig.name,
                    "CREATE TABLE " + rig.name + ".t (id INT PRIMARY KEY, note VARCHAR(20))");
            rig.apply("{kind: instance, id: i, host: '" + empty.address() + "', user: root, timeZone: Asia/Tokyo}");
            rig.start(TASK);
            assertThat(rig.failure(TASK)).contains("[mysql-other-server]");
        }
        assertThat(rig.inTarget("t")).hasSize(20);
    }

    @Test
    void norDoesOneBehindAConsumersInstance() {
        rig = new RepairRig(data, Target.REDIS);
        rig.declareConsumer("", rig.rules("t"));
        rig.start(TASK, CONSUMER);
        rig.awaitEqual("t");
        rig.stop(TASK);
        rig.stop(CONSUMER);
        try (MysqlServer empty = MysqlServer.builder().serverId(77).start()) {
            empty.execute(
                    "CREATE DATABASE " + rig.name,
                    "CREATE TABLE " + rig.name + ".t (id INT PRIMARY KEY, note VARCHAR(20))");
            rig.apply("{kind: instance, id: i, host: '" + empty.address() + "', user: root, timeZone: Asia/Tokyo}");
            rig.start(CONSUMER);
            assertThat(rig.failure(CONSUMER)).contains("[mysql-other-server]");
        }
        assertThat(rig.inTarget("t")).hasSize(20);
    }

    @Test
    void aRepairKeepsTheRowsOfAnotherTaskWhoseLogWasReset() {
        load(Target.REDIS, "");
        SpecKey other = new SpecKey(Kind.TASK, "u");
        try (MysqlServer shard =
                MysqlServer.builder(MysqlBuild.MYSQL_8_4).serverId(78).start()) {
            String table = rig.name + ".t";
            shard.execute(
                    "CREATE DATABASE " + rig.name,
                    "CREATE TABLE " + table + " (id INT PRIMARY KEY, note VARCHAR(20))",
                    "INSERT INTO " + table + " VALUES (100, 'of the shard')");
            rig.apply(
                    "{kind: instance, id: j, host: '" + shard.address() + "', user: root, timeZone: UTC}",
                    "{kind: task, id: u, instance: j, middleware: m, " + rig.rules("t") + "}");
            rig.start(other);
            eventually(() -> assertThat(rig.causes(other)).contains("first-load"));

            rig.sql("TRUNCATE t");
            eventually(() -> assertThat(rig.inTarget("t")).containsOnlyKeys("100"));

            rig.stop(other);
            shard.execute("TRUNCATE " + table, "RESET BINARY LOGS AND GTIDS");
            rig.sql("TRUNCATE t");
            assertThat(rig.failure(TASK)).contains("[mysql-other-server]", "duckula resync u");
        }
        assertThat(rig.inTarget("t")).containsOnlyKeys("100");
    }

    @Test
    void aLogThatWasResetEmptiesNothing() {
        try (MysqlServer mysql = MysqlServer.builder(MysqlBuild.MYSQL_8_4).start()) {
            rig = new RepairRig(data, Target.REDIS, mysql);
            rig.declareTask(rig.rules("t"));
            rig.start(TASK);
            eventually(() -> assertThat(rig.causes(TASK)).contains("first-load"));
            rig.stop(TASK);
            rig.sql("TRUNCATE t", "RESET BINARY LOGS AND GTIDS");
            rig.start(TASK);
            assertThat(rig.failure(TASK)).containsAnyOf("[binlog-reset]", "[mysql-other-server]");
            assertThat(rig.inTarget("t")).hasSize(20);
        }
    }
}
