package io.duckula.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.e2e.Duckula.Result;
import io.duckula.sandbox.ZookeeperServer;
import io.duckula.sandbox.testing.SharedServers;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpecCommandsIT {
    private static final String SOURCE =
            "kind: instance\r\nid: shop\r\nhost: 127.0.0.1:1\r\nuser: 用户\r\npassword: hunter2\r\n";
    private static final String JOB = """
            kind: middleware
            id: bus
            type: kafka
            url: ${env:BROKERS}
            properties:
              security.protocol: SASL_PLAINTEXT
              sasl.mechanism: PLAIN
              sasl.jaas.config: org.apache.kafka.common.security.plain.PlainLoginModule required username="u" password="hunter3";
            ---
            kind: task
            id: orders
            instance: shop
            middleware: bus
            rules: shop`orders`{'topic':'orders'}
            """;

    @TempDir
    Path folder;

    private Duckula duckula;

    @BeforeEach
    void prepare() throws IOException {
        duckula = new Duckula(folder)
                .env("rootpath", SharedServers.uniqueName("specs"))
                .env("LC_ALL", "C");
        Files.writeString(folder.resolve("source.yaml"), SOURCE, StandardCharsets.UTF_16);
        Files.writeString(folder.resolve("job.yaml"), JOB);
    }

    @AfterEach
    void close() {
        duckula.close();
    }

    @Test
    void appliesPrintsAndDeletes() throws IOException {
        String zk = SharedServers.zookeeper().address();
        Result applied = duckula.run("--zk", zk, "apply", "-f", "job.yaml", "-f", "source.yaml")
                .assertSuccess();
        Result printed = duckula.run("get", "Instances", "--zk", zk).assertSuccess();
        Files.writeString(folder.resolve("printed.yaml"), printed.stdout());
        duckula.env("zk", zk);

        assertThat(applied.lines()).contains("task/orders created", "  + user: 用户", "  + password: (secret)");
        assertThat(applied.stderr().lines())
                .satisfiesExactly(
                        line -> assertThat(line)
                                .startsWith(
                                        "Warning: [mysql-unreachable] job.yaml:10: task/orders: It could not be checked"),
                        line -> assertThat(line)
                                .startsWith("Warning: [secret-missing] job.yaml:10: task/orders: It would not start"));
        assertThat(applied.stdout() + printed.stdout()).doesNotContain("hunter");
        assertThat(duckula.run("apply", "-f", "printed.yaml").lines()).containsExactly("instance/shop unchanged");
        duckula.run("delete", "instance", "shop").assertFailure(2, "it is used by task/orders");
        assertThat(duckula.run("delete", "task", "orders").lines()).containsExactly("task/orders deleted");
    }

    @Test
    void storesNothingWhenItRefusesOrOnlyTries() {
        duckula.env("zk", SharedServers.zookeeper().address());

        duckula.run("apply", "-f", "job.yaml")
                .assertFailure(2, "job.yaml:12: task/orders: There is no instance 'shop'");

        Result tried = duckula.run("apply", "-f", "job.yaml", "source.yaml", "--dry-run")
                .assertSuccess();
        assertThat(tried.lines()).contains("  + password: (secret)");
        // The preflight got as far as the source, though this machine has no key yet.
        assertThat(tried.stderr()).contains("[mysql-unreachable]").doesNotContain("[secret-key]");
        assertThat(duckula.run("get", "middleware").assertSuccess().stdout()).isEmpty();
        assertThat(duckula.data().resolve("secret.key")).doesNotExist();
    }

    @Test
    void tellsBadInputFromAnOutage() {
        duckula.run("get", "tasks").assertFailure(2, "No ZooKeeper is configured");
        try (ZookeeperServer stopped = ZookeeperServer.start()) {
            stopped.kill();

            duckula.run("get", "tasks", "--zk", stopped.address())
                    .assertFailure(1, stopped.address(), "does not answer");
        }
    }
}
