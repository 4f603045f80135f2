package io.duckula.released;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.duckula.common.job.StoredJob;
import io.duckula.common.secret.Secrets;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.common.zk.ZooKeeperSettings;
import io.duckula.e2e.Duckula;
import io.duckula.sandbox.MysqlBuild;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.testing.SharedServers;
import io.duckula.task.history.Checkpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The steps of CHANGELOG.md, on an installation of 4.0.0 with a checkpoint, a {@code hash} mask, dead letters and an open
 * ZooKeeper. It is restored from what 4.0.0 wrote. With {@code -Dduckula.previous=FOLDER}, that distribution makes it now and
 * runs beside this one, and {@code -Dduckula.recordUpgrade} then keeps what it wrote.
 */
class UpgradeIT {
    private static final Path FIXTURE = Path.of("src", "test", "resources", "upgrade-from-4.0.0.json");
    private static final String PREVIOUS = System.getProperty("duckula.previous");
    private static final String KEY = "a key that protects nothing, for the upgrade test";
    private static final String SPECS = """
            {kind: instance, id: shop, host: '%1$s', user: root}
            ---
            {kind: middleware, id: copy, type: jdbc, url: 'jdbc:mysql://%1$s', user: root}
            ---
            {kind: task, id: people, instance: shop, middleware: copy, rules: "shop`people`{'dbtb':'reports.people'}",
             onBadRow: deadLetter, filters: [{table: shop.people, kind: mask, column: phone, value: %2$s}]}
            ---
            {kind: dump, id: leaky, instance: shop, middleware: copy, rules: "shop`*`{'dbtb':'reports.people'}",
             filters: [{table: shop.peolpe, kind: mask, column: phone, value: stars%3$s}]}
            """;
    private static final String ROWS = "INSERT INTO shop.people VALUES (1, '13800000001', '7', '2026-01-01 08:00:00'),"
            + " (2, '13800000002', 'forty-two', '2026-01-01 08:00:00')";

    @TempDir
    Path folder;

    private final String root = SharedServers.uniqueName("/upgrade");

    @Test
    void theTaskCarriesOnWithItsHashesAndTheLeaksAreClosed() throws Exception {
        try (MysqlServer mysql = MysqlServer.builder(MysqlBuild.MYSQL_8_4)
                        .option("--default-time-zone=+08:00")
                        .start();
                ZooKeeperSession stranger = ZooKeeperSession.open(
                        ZooKeeperSettings.of(SharedServers.zookeeper().address(), root));
                Duckula duckula = installation()) {
            mysql.execute(
                    "CREATE DATABASE shop",
                    "CREATE TABLE shop.people (id INT PRIMARY KEY, phone VARCHAR(20), age VARCHAR(20), seen TIMESTAMP)",
                    "CREATE DATABASE reports",
                    "CREATE TABLE reports.people (id INT PRIMARY KEY, phone VARCHAR(64), age INT, seen DATETIME)");
            if (PREVIOUS == null) {
                restore(mysql, stranger);
            } else {
                runPrevious(mysql, stranger, duckula);
            }
            assertThat(letters(stranger)).contains("13800000002", "'forty-two'");
            mysql.execute("INSERT INTO shop.people VALUES (3, '13800000003', '9', '2026-01-01 08:00:00')");

            Duckula.Result check = duckula.run("check", "--all");
            assertThat(check.exitCode()).isEqualTo(1);
            assertThat(check.stdout())
                    .contains(
                            "task/people: It would run.",
                            "[hash-renamed] task/people",
                            "[filter-no-table] dump/leaky",
                            "`optional: true`");
            assertThatThrownBy(() -> letters(stranger)).hasMessageContaining("ACL");

            Duckula.Running task = duckula.start("run", "task", "people");
            awaitCopy(mysql, 2);
            assertFilesNeedTheNewName(mysql, duckula);
            assertThat(task.sigterm().assertSuccess().stderr()).doesNotContain("WARN");
            assertLettersAreMaskedAndWhole(mysql, duckula);
        }
    }

    private Duckula installation() {
        return new Duckula(folder)
                .defaultLogin()
                .env("zk", SharedServers.zookeeper().address())
                .env("rootpath", root)
                .env("DUCKULA_SECRET_KEY", KEY);
    }

    private Duckula.Result apply(Duckula duckula, MysqlServer mysql, String mask, String optional) throws IOException {
        return duckula.run(
                "apply",
                "-f",
                Files.writeString(folder.resolve("specs.yaml"), SPECS.formatted(mysql.address(), mask, optional))
                        .toString());
    }

    private void assertFilesNeedTheNewName(MysqlServer mysql, Duckula duckula) throws IOException {
        apply(duckula, mysql, "hash", ", optional: true").assertFailure(2, "[hash-renamed]", "Write sha256");
        assertThat(apply(duckula, mysql, "sha256", ", optional: true")
                        .assertSuccess()
                        .stdout())
                .contains("instance/shop unchanged", "task/people unchanged");
        assertThat(duckula.run("check", "task", "people").assertSuccess().stdout())
                .contains("TIMESTAMP values are given in UTC");
    }

    private void assertLettersAreMaskedAndWhole(MysqlServer mysql, Duckula duckula) {
        Secrets secrets = new Secrets(Map.of("DUCKULA_SECRET_KEY", KEY), folder);
        try (ZooKeeperSession owner = ZooKeeperSession.open(
                ZooKeeperSettings.of(SharedServers.zookeeper().address(), root).withKey(secrets))) {
            assertThat(letters(owner))
                    .doesNotContain("13800000002", "'forty-two'")
                    .contains(mysql.queryString("SELECT SHA2('13800000002', 256)"));
        }
        mysql.execute("ALTER TABLE reports.people MODIFY age VARCHAR(20)");
        duckula.run("dead-letters", "task", "people", "--replay").assertSuccess();
        awaitCopy(mysql, 3);
        assertThat(duckula.run("check", "--all").stdout())
                .doesNotContain("hash-renamed", "filter-no-table", "zookeeper-open");
    }

    /** The hashes have no key, and the times are in UTC, as 4.0.0 wrote them. */
    private static void awaitCopy(MysqlServer mysql, int rows) {
        await().atMost(Duration.ofMinutes(2))
                .until(() -> mysql.queryLong("SELECT COUNT(*) FROM reports.people c JOIN shop.people s USING (id)"
                                + " WHERE c.phone = SHA2(s.phone, 256) AND c.seen = '2026-01-01 00:00:00'")
                        == rows);
    }

    private static String letters(ZooKeeperSession session) {
        String letters = session.layout().deadLetters("task", "people");
        return session.children(letters).stream()
                .map(name -> new String(session.read(letters + "/" + name), UTF_8))
                .collect(Collectors.joining());
    }

    private void runPrevious(MysqlServer mysql, ZooKeeperSession session, Duckula current) throws Exception {
        try (Duckula previous = installation().launcher(Path.of(PREVIOUS, "bin", "duckula"))) {
            apply(previous, mysql, "hash", "").assertSuccess();
            Duckula.Running task = previous.start("run", "task", "people").awaitStderr("Reading MySQL");

            assertThat(current.run("check", "--all").stdout()).contains("[zookeeper-open]", "task/people");
            mysql.execute(ROWS);
            task.awaitStderr("parked a dead letter");
            awaitCopy(mysql, 1);
            task.sigterm().assertSuccess();
        }
        if (System.getProperty("duckula.recordUpgrade") != null) {
            ObjectNode nodes = Release.JSON.createObjectNode();
            keep(session, "", mysql.address(), nodes);
            Files.writeString(FIXTURE, nodes.toPrettyString() + "\n");
        }
    }

    private void keep(ZooKeeperSession session, String path, String address, ObjectNode nodes) {
        for (String child : session.children(root + path)) {
            byte[] data = Objects.requireNonNullElse(session.read(root + path + "/" + child), new byte[0]);
            nodes.put(path + "/" + child, Descriptions.text(data).replace(address, "SOURCE"));
            keep(session, path + "/" + child, address, nodes);
        }
    }

    /** The server stands for a replica that holds all that the task had delivered. */
    private void restore(MysqlServer mysql, ZooKeeperSession session) throws Exception {
        session.ensure(root);
        for (Map.Entry<String, JsonNode> node :
                Release.parse(Files.readAllBytes(FIXTURE)).properties()) {
            session.client()
                    .create()
                    .forPath(
                            root + node.getKey(),
                            Descriptions.bytes(node.getValue().asText().replace("SOURCE", mysql.address())));
        }
        String delivered = Checkpoint.read(new StoredJob(session, "task", "people").readOnlyStore())
                .position()
                .gtids();
        mysql.execute(
                ROWS,
                "INSERT INTO reports.people VALUES (1, SHA2('13800000001', 256), 7, '2026-01-01 00:00:00')",
                "RESET BINARY LOGS AND GTIDS",
                "SET GLOBAL gtid_purged = '" + delivered + "'");
    }
}
