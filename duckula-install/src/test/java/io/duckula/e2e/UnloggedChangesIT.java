package io.duckula.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.duckula.sandbox.MysqlBuild;
import io.duckula.sandbox.MysqlServer;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A server that keeps captured changes out of its binlog is not read, while ordinary set-ups with the same options are. */
class UnloggedChangesIT {
    @TempDir
    Path folder;

    private MysqlServer mysql;
    private MysqlServer other;
    private TaskRig rig;

    @AfterEach
    void stop() throws Exception {
        for (AutoCloseable opened : new AutoCloseable[] {rig, other, mysql}) {
            if (opened != null) {
                opened.close();
            }
        }
    }

    private void insert(MysqlServer server, int id) {
        server.execute("INSERT INTO " + rig.database + ".orders (id) VALUES (" + id + ")");
    }

    private Duckula.Running tail(String rule) {
        return rig.duckula.start("tail", "--source", Tails.source(mysql), "--rule", rule);
    }

    private void assertCheckFails(String code) {
        Duckula.Result check = rig.duckula.run("check", "task", "t");
        assertThat(check.exitCode()).isEqualTo(1);
        assertThat(check.stdout()).containsPattern("error .*" + code);
    }

    @Test
    void anExcludedDatabaseStopsItsReadersOnceItHasACapturedTable() {
        mysql = MysqlServer.builder()
                .option("--binlog-ignore-db=mysql")
                .option("--binlog-ignore-db=sys")
                .option("--binlog-ignore-db=my_schema")
                .start();
        rig = new TaskRig(folder, mysql).databases("*");
        Writer.createTable(mysql, rig.database);
        mysql.execute("CREATE DATABASE my_schema");
        Duckula.Running task = rig.apply().start();
        Duckula.Running tail = tail("*`*`{}").awaitStderr("Reading");
        insert(mysql, 1);
        rig.awaitRecords(1);

        mysql.execute("USE my_schema", "CREATE TABLE hidden (id INT PRIMARY KEY)");
        task.awaitExit().assertFailure(1, "[binlog-database-excluded]", "my_schema.hidden");
        tail.awaitExit().assertFailure(1, "[binlog-database-excluded]");
        rig.run().assertFailure(1, "[binlog-database-excluded]");
        assertCheckFails("binlog-database-excluded");
        assertThat(rig.status().get("warnings").toString()).contains("unlogged:my_schema");
    }

    @Test
    void aDatabaseOutsideBinlogDoDbIsRefusedUnlessAnotherHostLogsIt() {
        mysql = MysqlServer.builder().option("--binlog-do-db=shop").start();
        other = MysqlServer.builder().serverId(2).start();
        rig = new TaskRig(folder, mysql);
        other.execute("CREATE DATABASE " + rig.database);
        Writer.createTable(mysql, rig.database);
        Writer.createTable(other, rig.database);
        tail(rig.database + "`*`{}").awaitExit().assertFailure(1, "[binlog-database-excluded]", "binlog-do-db");

        rig.instance("hosts", "['" + mysql.address() + "', '" + other.address() + "']")
                .apply();
        rig.duckula.run("check", "task", "t").assertSuccess();
        rig.start().awaitStderr("Reading MySQL at " + other.address());
        insert(other, 1);
        rig.awaitRecords(1);
    }

    @Test
    void aServerThatBecomesAReplicaStopsTheTaskBeforeItsCheckpointMoves() {
        mysql = MysqlServer.builder().option("--skip-log-slave-updates").start();
        other = MysqlServer.builder().serverId(2).start();
        rig = new TaskRig(folder, mysql);
        Writer.createTable(mysql, rig.database);
        other.execute(
                "CREATE DATABASE IF NOT EXISTS " + rig.database,
                "CREATE TABLE IF NOT EXISTS " + rig.database + ".orders (id INT PRIMARY KEY)",
                "CREATE DATABASE arrived");
        Duckula.Running task = rig.apply().start();
        insert(mysql, 1);
        String delivered = mysql.position();
        await().atMost(TaskRig.PATIENCE).until(() -> rig.position().contains(delivered));

        mysql.replicateFrom(other);
        await().atMost(TaskRig.PATIENCE)
                .until(() -> !mysql.query("SHOW DATABASES LIKE 'arrived'").isEmpty());
        insert(mysql, 2);
        task.awaitExit().assertFailure(1, "[binlog-replica-updates]", "log_replica_updates");
        assertThat(rig.position()).contains(delivered);
        rig.run().assertFailure(1, "[binlog-replica-updates]");
        assertCheckFails("binlog-replica-updates");

        // Promoted, with its channel still there and trying to reach a primary that is gone.
        other.kill();
        await().atMost(TaskRig.PATIENCE)
                .until(() -> rig.duckula.run("check", "task", "t").exitCode() == 0);
        rig.start();
        insert(mysql, 3);
        await().pollInSameThread()
                .atMost(TaskRig.PATIENCE)
                .until(() -> Tails.written(rig.lines(), "id").contains("3"));
        assertThat(rig.status().get("warnings").toString()).contains("replica-updates");
    }

    @Test
    void aFailoverToAServerThatNeverLoggedWhatItReplicatedStopsTheTask() {
        mysql = MysqlServer.start();
        assumeTrue(mysql.gtid() && mysql.build() != MysqlBuild.MARIADB, "only MySQL's GTIDs tell");
        other = MysqlServer.builder()
                .serverId(2)
                .option("--skip-log-slave-updates")
                .start();
        other.replicateFrom(mysql);
        rig = new TaskRig(folder, mysql).instance("hosts", "['" + other.address() + "', '" + mysql.address() + "']");
        Writer.createTable(mysql, rig.database);
        await().atMost(TaskRig.PATIENCE).until(() -> other.gtidSet().equals(mysql.gtidSet()));
        rig.apply()
                .start()
                .awaitStderr("Reading MySQL at " + mysql.address())
                .sigterm()
                .assertSuccess();
        insert(mysql, 1);
        await().atMost(TaskRig.PATIENCE).until(() -> other.gtidSet().equals(mysql.gtidSet()));

        mysql.kill();
        Duckula.Running task = rig.duckula.start("run", "task", "t").awaitStderr("waits for it or for its primary");
        other.stopReplicating();
        task.awaitExit().assertFailure(1, "[binlog-purged]", "without log_replica_updates");
    }
}
