package io.duckula.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.plugin.BadRowException;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.sandbox.MysqlServer;
import java.time.ZoneId;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class MysqlTargetIT extends JdbcContract {
    private static MysqlServer mysql;

    MysqlTargetIT() {
        super(Target.of(mysql));
    }

    @BeforeAll
    static void start() {
        mysql = MysqlServer.builder().option("--max-allowed-packet=1M").start();
    }

    @AfterAll
    static void stop() {
        if (mysql != null) {
            mysql.close();
        }
    }

    /** A change that duckula itself wrote to the server of this side. */
    private static Change echo(String side, Row before, Row after) {
        record Marked(String side, long commitTimeMillis, String position, String transactionId) implements Origin {
            @Override
            public String attribute(String name) {
                return name.equals("marker") ? side : null;
            }
        }
        return Change.of(Operation.UPDATE, before, after, new Marked(side, 0, "", ""), 1);
    }

    @Test
    void anEchoNeverReachesTheLeaderAndNeverSetsTheFollowerBack() throws Exception {
        target.run("CREATE TABLE ~.t (id INT PRIMARY KEY, n INT)");
        target.run("INSERT INTO ~.t VALUES (1, 5), (2, 1)");
        Table table = table("id int", "n int");
        Change stale = echo("leader", Row.of(table, "1", "1"), Row.of(table, "1", "2"));
        Change due = echo("leader", Row.of(table, "2", "1"), Row.of(table, "2", "2"));
        Change returning = echo("follower", Row.of(table, "2", "2"), Row.of(table, "2", "3"));

        assertThat(send(target.options("activeActive", "follower"), stale, due)).isEmpty();
        assertThat(send(target.options("activeActive", "leader"), returning)).isEmpty();

        assertThat(target.lines("SELECT * FROM ~.t ORDER BY id")).containsExactly("1|5", "2|2");
        assertThat(send(target.options("activeActive", "leader"), due).get(0)).hasMessageContaining("Both servers");
    }

    @Test
    void onlyARowThatIsItselfTooLargeForAPacketIsRefused() throws Exception {
        target.run("CREATE TABLE ~.t (id INT PRIMARY KEY, body LONGTEXT)");
        Table table = table("id int", "body text");
        String large = "汉'".repeat(150_000);

        Map<Integer, DuckulaException> failures = send(
                options(), insert(table, "1", large), insert(table, "2", large), insert(table, "3", large + large));

        assertThat(failures).containsOnlyKeys(2);
        assertThat(failures.get(2)).isInstanceOf(BadRowException.class).hasMessageContaining("max_allowed_packet");
        assertThat(target.lines("SELECT CHAR_LENGTH(body) FROM ~.t")).containsExactly("300000", "300000");
    }

    @Test
    void aTimestampKeepsItsInstantAndADatetimeItsClockWhateverTheTargetsZone() throws Exception {
        Table table = table("id int", "stamp timestamp", "wall datetime").toBuilder()
                .zone(ZoneId.of("Asia/Shanghai"))
                .build();
        target.run("CREATE TABLE ~.t (id INT PRIMARY KEY, stamp TIMESTAMP NULL, wall DATETIME)");
        mysql.execute("SET GLOBAL time_zone = '-05:00'");
        try {
            assertThat(send(options(), insert(table, "1", "1970-01-02 08:00:00", "1970-01-02 08:00:00")))
                    .isEmpty();
        } finally {
            mysql.execute("SET GLOBAL time_zone = DEFAULT");
        }

        assertThat(target.lines("SELECT UNIX_TIMESTAMP(stamp), wall FROM ~.t"))
                .containsExactly("86400|1970-01-02 08:00:00");
    }

    @Test
    void waitsForAReadOnlyServer() throws Exception {
        target.run("CREATE TABLE ~.t (id INT PRIMARY KEY)");
        mysql.execute("CREATE USER writer", "GRANT SELECT, INSERT, UPDATE, DELETE ON *.* TO writer");
        mysql.execute("SET GLOBAL read_only = ON");
        try {
            assertThat(send(target.options("user", "writer"), insert(table("id int"), "1"))
                            .get(0))
                    .isInstanceOf(RetriableException.class);
        } finally {
            mysql.execute("SET GLOBAL read_only = OFF");
        }
        assertThat(send(target.options("user", "writer"), insert(table("id int"), "1")))
                .isEmpty();
    }
}
