package io.duckula.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.duckula.common.secret.Secrets;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.common.zk.ZooKeeperSettings;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.SshServer;
import io.duckula.sandbox.testing.SharedServers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.zookeeper.ZKUtil;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two consoles, a task on an SSH server, one on the console's machine and one run by hand, on default settings. */
@Tag("long")
class KeyRotationIT {
    @TempDir
    Path folder;

    private final MysqlServer mysql = SharedServers.mysql();
    private final String name = SharedServers.uniqueName("rotate");

    @Test
    void theKeyIsReplacedUnderWritesAndNoJobFails() throws Exception {
        createTables();
        AtomicBoolean writing = new AtomicBoolean(true);
        try (SshServer ssh = SshServer.start();
                Duckula first = machine("first");
                Duckula second = machine("second")) {
            String specs = Files.writeString(folder.resolve("specs.yaml"), """
                - {kind: server, id: far, host: '%1$s', user: duckula, password: '%2$s', hostKey: '%3$s'}
                - {kind: instance, id: i, host: '%4$s', user: NAME, password: hidden password, timeZone: UTC}
                - {kind: middleware, id: m, type: jdbc, url: 'jdbc:mysql://%4$s/NAME_copy', user: NAME, password: hidden password, createTables: true}
                - {kind: task, id: far, instance: i, middleware: m, rules: 'NAME`far`{}', filters: [{table: NAME.far, kind: mask, column: note, value: hash}]}
                - {kind: task, id: near, instance: i, middleware: m, rules: 'NAME`near`{}'}
                """.formatted(
                                    ssh.address(), ssh.password(), ssh.hostKey(), mysql.address())
                            .replace("NAME", name))
                    .toString();
            first.run("apply", "-f", specs).assertSuccess();
            Path former = Files.copy(
                    first.data().resolve("secret.key"),
                    Files.createDirectories(second.data()).resolve("secret.key"));
            String formerKey = Files.readString(former);
            first.run("server", "init", "far").assertSuccess();
            Duckula.Running leader = first.start("console", "--port", "0").awaitStderr("now schedules");
            first.run("start", "task", "far").assertSuccess();
            Duckula.Running byHand = second.start("run", "task", "near");
            second.start("console", "--port", "0").awaitStdout("The console is at");
            CompletableFuture<Void> writer =
                    CompletableFuture.runAsync(() -> write(writing), work -> new Thread(work).start());
            try {
                awaitFlow();
                first.run("rotate-key")
                        .assertFailure(2, "Nothing was changed", "a console", "task/near", "secret.key.next");
                Files.copy(
                        first.data().resolve("secret.key.next"), second.data().resolve("secret.key.next"));
                assertThat(first.run("rotate-key").assertSuccess().stdout())
                        .contains("Restarted task/far", "has replaced")
                        .doesNotContain("task/near");
                assertThat(Files.readString(second.data().resolve("secret.key")))
                        .isEqualTo(Files.readString(first.data().resolve("secret.key")))
                        .isNotEqualTo(formerKey);
                awaitFlow();

                // The other console takes over, and launches the task with the new key alone.
                leader.sigterm();
                second.run("restart", "task", "far").assertSuccess();
                awaitFlow();
            } finally {
                writing.set(false);
                writer.join();
            }
            await().atMost(TaskRig.PATIENCE)
                    .untilAsserted(() -> List.of("far", "near")
                            .forEach(
                                    table -> assertThat(count("_copy." + table)).isEqualTo(count("." + table))));
            assertThat(mysql.queryLong("SELECT COUNT(DISTINCT note) FROM " + name + "_copy.far"))
                    .as("the hashes of one value")
                    .isOne();
            assertThat(byHand.isAlive()).isTrue();
            for (String task : List.of("far", "near")) {
                assertThat(first.run("history", "task", task).assertSuccess().stdout())
                        .doesNotContain("failed", "died", "repair", "rewrite");
            }
            assertThat(first.run("apply", "-f", specs).assertSuccess().lines())
                    .hasSize(5)
                    .allMatch(line -> line.contains("unchanged"));
            assertOnlyOneLoginIsAdmitted(first);
            first.run("stop", "task", "far").assertSuccess();
            second.env("DUCKULA_SECRET_KEY", formerKey).run("status").assertFailure(1, "zookeeper-login");
        }
    }

    private void createTables() {
        mysql.execute(
                "CREATE DATABASE " + name,
                "CREATE DATABASE " + name + "_copy",
                "CREATE USER " + name + " IDENTIFIED BY 'hidden password'",
                "GRANT ALL ON *.* TO " + name,
                "CREATE TABLE " + name + ".far (id INT PRIMARY KEY, note TEXT)",
                "CREATE TABLE " + name + ".near LIKE " + name + ".far");
    }

    private Duckula machine(String host) {
        return new Duckula(folder.resolve(host))
                .defaultLogin()
                .env("zk", SharedServers.zookeeper().address())
                .env("rootpath", "/" + name);
    }

    private void write(AtomicBoolean writing) {
        for (int id = 1; writing.get(); id++) {
            mysql.execute(
                    "USE " + name,
                    "INSERT INTO far VALUES (" + id + ", 'same')",
                    "INSERT INTO near VALUES (" + id + ", 'same')",
                    "DO SLEEP(0.1)");
        }
    }

    private long count(String table) {
        return mysql.queryLong("SELECT COUNT(*) FROM " + name + table);
    }

    private void awaitFlow() {
        long written = count(".far");
        await().atMost(TaskRig.PATIENCE)
                .ignoreExceptions()
                .until(() -> count("_copy.far") > written && count("_copy.near") > written);
    }

    private void assertOnlyOneLoginIsAdmitted(Duckula machine) throws Exception {
        Secrets keys = new Secrets(Map.of(), machine.data());
        try (ZooKeeperSession session = ZooKeeperSession.open(
                ZooKeeperSettings.of(SharedServers.zookeeper().address(), "/" + name)
                        .withKey(keys))) {
            for (String path :
                    ZKUtil.listSubTreeBFS(session.client().getZookeeperClient().getZooKeeper(), "/" + name)) {
                assertThat(session.client().getACL().forPath(path))
                        .as(path)
                        .singleElement()
                        .satisfies(entry -> assertThat(entry.getId().getId()).startsWith("duckula-" + keys.keyId()));
            }
        }
    }
}
