package io.duckula.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.Ports;
import io.duckula.sandbox.RedisServer;
import io.duckula.sandbox.testing.SharedServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.Jedis;

class RedisTargetIT {
    private static final String SPECS = """
            {kind: instance, id: i, hosts: ['%s'], user: root}
            ---
            {kind: middleware, id: cache, type: redis, url: 'redis://%s'}
            ---
            {kind: task, id: t, instance: i, middleware: cache, rules: "%s`*`{'key':'{table}:%%s'}"}
            """;

    @Test
    void everyRowHasOneHashUnderAKeyOfItsOwn(@TempDir Path folder) throws IOException {
        MysqlServer mysql = SharedServers.mysql();
        String database = Tails.newDatabase(mysql);
        try (RedisServer redis = RedisServer.start();
                Jedis jedis = new Jedis(Ports.HOST, redis.port(), (int) TaskRig.PATIENCE.toMillis());
                Duckula duckula = withTask(folder, redis.address(), database)) {
            duckula.start("run", "task", "t").awaitStderr("Reading MySQL");

            mysql.runScript(
                    database, Files.readAllBytes(Path.of("src/test/resources/cases/36-composite-and-string-keys.sql")));

            await().atMost(TaskRig.PATIENCE).until(() -> jedis.exists("links:12345678-second"));
            assertThat(jedis.keys("links:*")).hasSize(1);
            assertThat(jedis.keys("pairs:*")).hasSize(13);
            assertThat(jedis.hgetAll("pairs:x\\:y:z")).isEqualTo(Map.of("a", "x:y", "b", "z", "v", "3"));
            assertThat(jedis.keys("logins:*"))
                    .map(key -> key.substring("logins:".length()))
                    .containsExactlyInAnyOrder("ADMIN", "Zebra", "café", "guest ", "_sys", "Bot");
        }
    }

    @Test
    void aTaskRepairsWhatRedisLostWhileItWasDown(@TempDir Path folder) throws IOException {
        MysqlServer mysql = SharedServers.mysql();
        String database = Tails.newDatabase(mysql);
        mysql.execute("CREATE TABLE " + database + ".pairs (a INT, b INT, PRIMARY KEY (a, b))");
        try (RedisServer redis = RedisServer.start("appendonly no");
                Jedis jedis = new Jedis(Ports.HOST, redis.port(), (int) TaskRig.PATIENCE.toMillis());
                Duckula duckula = withTask(folder, redis.address(), database)) {
            Duckula.Running first = duckula.start("run", "task", "t");
            first.awaitStderr("Reading MySQL");
            mysql.execute("INSERT INTO " + database + ".pairs VALUES (1, 2)");
            await().atMost(TaskRig.PATIENCE).until(() -> jedis.exists("pairs:1:2"));
            first.sigterm();

            redis.restart();

            duckula.start("run", "task", "t").awaitStderr("has ended the repair");
            try (Jedis again = new Jedis(Ports.HOST, redis.port())) {
                assertThat(again.exists("pairs:1:2")).isTrue();
            }
            assertThat(duckula.run("requests", "task", "t").stdout()).contains("redis-restart");
            assertThat(duckula.run("status").stdout()).doesNotContain("warning");
        }
    }

    private static Duckula withTask(Path folder, String redis, String database) throws IOException {
        Duckula duckula = new Duckula(folder)
                .env("zk", SharedServers.zookeeper().address())
                .env("rootpath", SharedServers.uniqueName("/redis"));
        Path specs = Files.writeString(
                folder.resolve("specs.yaml"),
                SPECS.formatted(SharedServers.mysql().address(), redis, database));
        duckula.run("apply", "-f", specs.toString()).assertSuccess();
        return duckula;
    }

    @Test
    void aLoginInTheUrlIsUsedAndKeptSecretAndARowIsShownFromBothSides(@TempDir Path folder) throws IOException {
        MysqlServer mysql = SharedServers.mysql();
        String database = Tails.newDatabase(mysql);
        mysql.execute(
                "CREATE TABLE " + database + ".notes (id INT PRIMARY KEY, note TEXT)",
                "INSERT INTO " + database + ".notes VALUES (1, 'right')");
        try (RedisServer redis = RedisServer.start();
                Jedis jedis = new Jedis(Ports.HOST, redis.port());
                Duckula duckula = withTask(folder, "ann:hun%40ter+2@" + redis.address(), database)) {
            jedis.aclSetUser("ann", "on", ">hun@ter+2", "~*", "+@all");
            jedis.hset("notes:1", Map.of("id", "1", "note", "wrong"));
            jedis.aclSetUser("default", "resetpass");

            assertThat(duckula.run("get", "middleware", "cache").assertSuccess().stdout())
                    .doesNotContain("ter+2");
            Duckula.Result row = duckula.run("row", "task", "t", "notes", "1");
            assertThat(row.stdout())
                    .as(row.stderr())
                    .contains("target: different")
                    .containsPattern("note +right +wrong +differs");
            assertThat(row.exitCode()).isEqualTo(3);
        }
    }
}
