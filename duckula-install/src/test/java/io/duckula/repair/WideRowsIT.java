package io.duckula.repair;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.e2e.Duckula;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.RedisServer;
import io.duckula.sandbox.testing.SharedServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WideRowsIT {
    @Test
    @Tag("long")
    void rowsOfOneAndAHalfMegabytesAreResyncedAndVerifiedInTheDefaultHeap(@TempDir Path folder) throws IOException {
        MysqlServer mysql = SharedServers.mysql();
        String name = SharedServers.uniqueName("wide");
        mysql.execute(
                "CREATE DATABASE " + name,
                "USE " + name,
                "CREATE TABLE t (id INT PRIMARY KEY, content MEDIUMTEXT)",
                "SET sql_log_bin = 0",
                "INSERT INTO t WITH RECURSIVE n AS (SELECT 1 AS id UNION ALL SELECT id + 1 FROM n WHERE id < 200) SELECT id, REPEAT('x', 1500000) FROM n",
                "SET sql_log_bin = 1");
        try (RedisServer redis = RedisServer.start("appendonly no");
                Duckula duckula = new Duckula(folder)
                        .env("zk", SharedServers.zookeeper().address())
                        .env("rootpath", "/" + name)) {
            Path specs = Files.writeString(
                    folder.resolve("specs.yaml"), """
                {kind: instance, id: i, host: '%s', user: root}
                ---
                {kind: middleware, id: m, type: redis, url: 'redis://%s'}
                ---
                {kind: task, id: t, instance: i, middleware: m, rules: '%s`t`{}'}
                """.formatted(mysql.address(), redis.address(), name));
            duckula.run("apply", "-f", specs.toString()).assertSuccess();

            assertThat(duckula.run("resync", "t").assertSuccess().stdout())
                    .contains("Dumped 200 rows.", "Compared 200 rows and 200 entries: no differences.");
            mysql.execute(
                    "SET sql_log_bin = 0",
                    "UPDATE " + name + ".t SET content = REPEAT('y', 1500000) WHERE id % 4 = 0",
                    "SET sql_log_bin = 1");
            assertThat(duckula.run("verify", "task", "t", "--repair")
                            .assertSuccess()
                            .stdout())
                    .contains("50 changed", "All are repaired.");
        } finally {
            mysql.execute("DROP DATABASE " + name);
        }
    }
}
