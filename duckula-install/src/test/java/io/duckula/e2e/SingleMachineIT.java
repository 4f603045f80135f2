package io.duckula.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.duckula.common.Installation;
import io.duckula.common.job.JobState;
import io.duckula.common.job.StoredJob;
import io.duckula.common.secret.Secrets;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.common.zk.ZooKeeperSettings;
import io.duckula.scheduler.launch.local.LocalLauncher;
import io.duckula.scheduler.launch.local.OwnZooKeeper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A console with no ZooKeeper and no servers configured. */
@Tag("long")
class SingleMachineIT {
    /** Nothing listens on port 1, so the task stays up and retries. */
    private static final String SPECS = """
            {kind: instance, id: i, host: "127.0.0.1:1", user: me, password: secret}
            ---
            {kind: middleware, id: bus, type: kafka, url: "127.0.0.1:1"}
            ---
            {kind: task, id: t, instance: i, middleware: bus, rules: "db`t`{'topic':'t'}"}
            """;

    @TempDir
    Path folder;

    @Test
    void itsZooKeeperAndItsJobsOutliveIt() throws IOException {
        Installation installation = new Installation(Duckula.HOME, folder.resolve("data"));
        OwnZooKeeper zooKeeper = new OwnZooKeeper(installation);
        try (Duckula duckula = new Duckula(folder).defaultLogin()) {
            Duckula.Running console = duckula.start("console", "--port", "0").awaitStdout("first-password");
            duckula.run(
                            "apply",
                            "-f",
                            Files.writeString(folder.resolve("specs.yaml"), SPECS)
                                    .toString())
                    .assertSuccess();
            duckula.run("start", "task", "t").assertSuccess();
            try (ZooKeeperSession session = ZooKeeperSession.open(ZooKeeperSettings.of(zooKeeper.address(), "/duckula")
                    .withKey(new Secrets(Map.of(), duckula.data())))) {
                await().atMost(TaskRig.PATIENCE)
                        .until(() ->
                                new StoredJob(session, "task", "t").status().state() == JobState.RETRYING);
            }
            assertThat(duckula.run("server", "list").assertSuccess().stdout())
                    .containsPattern("local +local +healthy .* task/t");
            console.sigterm().assertSuccess();

            assertThat(duckula.run("status").assertSuccess().stdout())
                    .contains("retrying", "started, on the server local", "No console");
            duckula.run("stop", "task", "t").assertSuccess();
            assertThat(duckula.run("logs", "task", "t").assertSuccess().stdout())
                    .contains("was asked to stop");
            duckula.run("zookeeper", "stop").assertSuccess();
            duckula.run("status").assertFailure(1, "is not running");
            duckula.run("zookeeper", "start").assertSuccess();
            assertThat(duckula.run("get", "task").assertSuccess().stdout()).contains("bus");
        } finally {
            LocalLauncher.killAll(installation);
            zooKeeper.stop();
        }
    }
}
