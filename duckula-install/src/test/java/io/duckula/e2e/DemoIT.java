package io.duckula.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.duckula.sandbox.testing.SharedServers;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoIT {
    @TempDir
    Path folder;

    @Test
    void showsChangesOfBothTablesAndLeavesNothingRunning() {
        // Skips the test where the demo's servers cannot be had.
        SharedServers.mysql();
        SharedServers.kafka();
        try (Duckula duckula = new Duckula(folder)) {
            Duckula.Running demo =
                    duckula.start("demo").awaitStdout("update  test.user_info").awaitStdout("delete  test.user_addr");
            List<ProcessHandle> servers = demo.handle().descendants().toList();

            demo.sigterm().assertSuccess();

            assertThat(servers).hasSizeGreaterThanOrEqualTo(3);
            await().atMost(TaskRig.PATIENCE).until(() -> servers.stream().noneMatch(ProcessHandle::isAlive));
        }
    }
}
