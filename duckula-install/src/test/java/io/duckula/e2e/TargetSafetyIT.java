package io.duckula.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.Ports;
import io.duckula.sandbox.RedisServer;
import io.duckula.sandbox.testing.SharedServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.Jedis;

/** What the default settings do about a bad row, and about TLS. */
class TargetSafetyIT {
    private static final String SPECS = """
            {kind: instance, id: i, hosts: ['%s'], user: root%s}
            ---
            {kind: middleware, id: m, %s}
            ---
            {kind: task, id: t, instance: i, middleware: m, from: '%s', onBadRow: %s, rules: "%s`t`{%s}"}
            """;

    private final MysqlServer mysql = SharedServers.mysql();
    private final String source = Tails.newDatabase(mysql);
    private final String copy = Tails.newDatabase(mysql);
    private final String jdbc = "type: jdbc, url: 'jdbc:mysql://" + mysql.address() + "/" + copy + "', user: ";

    @TempDir
    Path folder;

    private Duckula duckula;
    private String start;

    /** The rows 5, 6 and 20 have no name, which the targets need. */
    @BeforeEach
    void write() {
        duckula = new Duckula(folder)
                .env("zk", SharedServers.zookeeper().address())
                .env("rootpath", SharedServers.uniqueName("/targets"));
        mysql.execute(
                "CREATE TABLE " + source + ".t (id INT PRIMARY KEY, name VARCHAR(9) UNIQUE)",
                "CREATE TABLE " + copy + ".t (id INT PRIMARY KEY, name VARCHAR(9) NOT NULL, arrival SERIAL)");
        start = mysql.position();
        mysql.execute(Stream.of(rows(1, 3), rows(4, 12), rows(13, 21))
                .map(rows -> "INSERT INTO " + source + ".t VALUES " + rows)
                .toArray(String[]::new));
    }

    private static String rows(int first, int last) {
        return IntStream.rangeClosed(first, last)
                .mapToObj(id -> "(" + id + ", " + (List.of(5, 6, 20).contains(id) ? "NULL" : "'" + id + "'") + ")")
                .collect(Collectors.joining(", "));
    }

    @AfterEach
    void stop() {
        if (duckula != null) {
            duckula.close();
        }
    }

    private Duckula.Result apply(String tls, String middleware, String onBadRow, String items) throws IOException {
        String specs = SPECS.formatted(mysql.address(), tls, middleware, start, onBadRow, source, items);
        return duckula.run(
                "apply",
                "-f",
                Files.writeString(folder.resolve("specs.yaml"), specs).toString());
    }

    private String arrived() {
        return mysql.queryString("SELECT COALESCE(GROUP_CONCAT(id ORDER BY arrival), '') FROM " + copy + ".t");
    }

    @Test
    void aDatabaseGetsNothingAfterABadRowUntilThatIsParked() throws IOException {
        apply("", jdbc + "root", "stop", "").assertSuccess();
        duckula.run("run", "task", "t").assertFailure(1, "(id=5)");
        assertThat(arrived()).isEqualTo("1,2,3,4");

        apply("", jdbc + "root", "deadLetter", "").assertSuccess();
        duckula.start("run", "task", "t");

        await().atMost(TaskRig.PATIENCE).until(() -> arrived().endsWith("21"));
        assertThat(arrived()).isEqualTo("1,2,3,4,7,8,9,10,11,12,13,14,15,16,17,18,19,21");
        assertThat(duckula.run("dead-letters", "task", "t").assertSuccess().lines())
                .filteredOn(line -> line.contains("id="))
                .hasSize(3);
    }

    @Test
    void redisGetsNothingAfterABadRowUntilThatIsParked() throws IOException {
        try (RedisServer redis = RedisServer.start();
                Jedis jedis = new Jedis(Ports.HOST, redis.port(), (int) TaskRig.PATIENCE.toMillis())) {
            String middleware = "type: redis, url: 'redis://" + redis.address() + "'";
            apply("", middleware, "stop", "'key':'%s','splitkey':'name'").assertSuccess();
            duckula.run("run", "task", "t").assertFailure(1, "(id=5)");
            assertThat(jedis.keys("*")).containsExactlyInAnyOrder("1", "2", "3", "4");

            apply("", middleware, "deadLetter", "'key':'%s','splitkey':'name'").assertSuccess();
            duckula.start("run", "task", "t");

            await().atMost(TaskRig.PATIENCE).until(() -> jedis.exists("21"));
            assertThat(jedis.keys("*")).hasSize(18);
        }
    }

    @Test
    void aTargetTriesTls() throws IOException {
        assumeTrue(mysql.build().isMysql8OrLater(), "Only MySQL 8 makes certificates of its own");
        mysql.execute("CREATE USER " + copy + " REQUIRE SSL", "GRANT ALL ON " + copy + ".* TO " + copy);

        apply("", jdbc + copy, "stop", "").assertSuccess();
        duckula.run("check", "task", "t").assertSuccess();
    }

    @Test
    void aSourcesAuthorityCountsWithoutAMode() throws IOException {
        assumeTrue(mysql.build().isMysql8OrLater(), "Only MySQL 8 makes certificates of its own");
        mysql.execute("CREATE USER " + copy, "GRANT ALL ON " + copy + ".* TO " + copy);
        Path stranger = Path.of(mysql.queryString("SELECT @@datadir"), "client-cert.pem");

        Duckula.Result applied = apply(", tls: {ca: '" + stranger + "'}", jdbc + copy, "stop", "");
        // Whichever of the two meets the server first must refuse it.
        Duckula.Result refused = applied.exitCode() == 0 ? duckula.run("check", "task", "t") : applied;
        assertThat(refused.exitCode()).isNotZero();
        assertThat(refused.stdout() + refused.stderr()).contains("not trusted");
    }
}
