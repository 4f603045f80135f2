package io.duckula.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.duckula.sandbox.testing.SharedServers;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

/** Runs on the default build; {@code -Dduckula.mysql} chooses another. */
class MysqlServerIT {
    @Test
    void logsRowsOfTheChosenBuild() {
        MysqlServer mysql = SharedServers.mysql();
        String database = SharedServers.uniqueName("logged");
        String before = mysql.position();

        mysql.execute(
                "CREATE DATABASE " + database,
                "USE " + database,
                "CREATE TABLE t (a INT, b TEXT)",
                "INSERT INTO t VALUES (1, NULL)");

        assertThat(mysql.queryString("SELECT VERSION()"))
                .startsWith(mysql.build().version());
        assertThat(mysql.queryString("SELECT @@binlog_format")).isEqualTo("ROW");
        assertThat(mysql.query("SELECT * FROM " + database + ".t")).containsExactly(Arrays.asList("1", null));
        assertThat(mysql.position()).matches("binlog\\.000001:\\d+").isNotEqualTo(before);
        assertThat(mysql.binlogFolder().resolve("binlog.000001")).isRegularFile();
        assertThat(mysql.gtidSet().isEmpty()).isNotEqualTo(mysql.gtid());
    }

    @Test
    void scriptsKeepTheirCommentsAndText() {
        MysqlServer mysql = SharedServers.mysql();
        String database = SharedServers.uniqueName("script");
        mysql.execute("CREATE DATABASE " + database);

        String printed = mysql.runScript(database, "CREATE TABLE /* kept */ t (a INT); SELECT '鸭', 2;".getBytes(UTF_8));

        assertThat(printed).isEqualTo("鸭\t2\n");
        assertThat(mysql.query("SHOW BINLOG EVENTS").toString()).contains("/* kept */");
        assertThatThrownBy(() -> mysql.runScript(database, "SELECT * FROM absent;".getBytes(UTF_8)))
                .isInstanceOf(SandboxException.class)
                .hasMessageContaining("absent' doesn't exist");
    }

    @Test
    void replicaFollowsAndKeepsItsRowsOverACrash() {
        MysqlServer primary = SharedServers.mysql();
        String database = SharedServers.uniqueName("copied");
        String count = "SELECT COUNT(*) FROM " + database + ".t";
        primary.execute(
                "CREATE DATABASE " + database, "USE " + database, "CREATE TABLE t (a INT)", "INSERT INTO t VALUES (1)");

        try (MysqlServer replica = MysqlServer.builder().serverId(2).start()) {
            replica.replicateFrom(primary);
            await().atMost(Duration.ofMinutes(1)).ignoreExceptions().until(() -> replica.queryLong(count) == 1);
            replica.stopReplicating();

            replica.kill();
            assertThatThrownBy(replica::connect).isInstanceOf(SQLException.class);
            replica.restart();

            assertThat(replica.queryLong(count)).isEqualTo(1);
        }
    }

    @Test
    void aServerThatCannotStartSaysWhy() {
        SharedServers.mysql();

        assertThatThrownBy(() ->
                        MysqlServer.builder().option("--binlog-format=sideways").start())
                .isInstanceOf(SandboxException.class)
                .hasMessageContaining("while starting")
                .hasMessageContaining("sideways");
    }
}
