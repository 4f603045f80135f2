package io.duckula.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.duckula.e2e.api.Client;
import io.duckula.sandbox.testing.SharedServers;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoIT {
    @TempDir
    Path folder;

    @Test
    void showsBothRoutesIntoAJoinIndexAndLeavesNothingRunning() {
        // Skips the test where the demo's servers cannot be had.
        SharedServers.mysql();
        SharedServers.kafka();
        SharedServers.search();
        try (Duckula duckula = new Duckula(folder).defaultLogin()) {
            Duckula.Running demo =
                    duckula.start("demo").awaitStdout("update  test.user_info").awaitStdout("delete  test.user_addr");
            await().atMost(TaskRig.PATIENCE)
                    .until(() -> demo.stdout()
                            .matches("(?s).*Lisbon: ([1-9][0-9]*) in demo_join, \\1 in demo_join_kafka.*"));
            assertThat(demo.stdout())
                    .containsPattern("http://127.0.0.1:[0-9]+/ - log in as admin with the password \\S+");
            Client browser =
                    new Client(URI.create(demo.stdout().replaceFirst("(?s).*The console is at (\\S+).*", "$1")));
            browser.logIn("admin", demo.stdout().replaceFirst("(?s).*with the password (\\S+).*", "$1"));
            assertThat(browser.get("").body()).contains("direct");
            String zooKeeper = demo.stdout().replaceFirst("(?s).*status --zk (\\S+).*", "$1");
            assertThat(duckula.run("status", "--zk", zooKeeper).assertSuccess().stdout())
                    .contains("direct");
            assertThat(demo.stderr()).doesNotContain("WARNING");
            assertThat(demo.awaitStdout("No order has items:\n  {\"id\":1}").stdout())
                    .containsPattern("first load has put 100 orders.*\\n.*items.*Teapot");
            List<ProcessHandle> servers = demo.handle().descendants().toList();

            demo.sigterm().assertSuccess();

            assertThat(servers).hasSizeGreaterThanOrEqualTo(7);
            assertThat(duckula.data().resolve("tmp")).isDirectoryNotContaining("glob:**/demo*");
            await().atMost(TaskRig.PATIENCE).until(() -> servers.stream().noneMatch(ProcessHandle::isAlive));
        }
    }
}
