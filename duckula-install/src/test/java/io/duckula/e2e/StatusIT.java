package io.duckula.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.duckula.common.job.LockedJob;
import io.duckula.common.job.StoredJob;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.common.zk.ZooKeeperSettings;
import io.duckula.sandbox.testing.SharedServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands {@code status} and {@code warnings}, on a job that is not running. */
class StatusIT {
    private static final String SPECS = """
            {kind: instance, id: shop, host: "127.0.0.1:1", user: me}
            ---
            {kind: middleware, id: bus, type: kafka, url: "127.0.0.1:1"}
            ---
            {kind: task, id: users, instance: shop, middleware: bus, rules: "test`user_info`{'topic':'users'}"}
            """;

    @Test
    void showsAJobThatNeverRanAndClearsItsWarnings(@TempDir Path folder) throws IOException {
        String address = SharedServers.zookeeper().address();
        String root = SharedServers.uniqueName("/status");
        try (Duckula duckula = new Duckula(folder).env("zk", address).env("rootpath", root);
                ZooKeeperSession session = ZooKeeperSession.open(ZooKeeperSettings.of(address, root))) {
            Path specs = Files.writeString(folder.resolve("specs.yaml"), SPECS);
            duckula.run("apply", "-f", specs.toString()).assertSuccess();
            StoredJob job = new StoredJob(session, "task", "users");
            try (LockedJob locked = job.lock("test")) {
                locked.context().warn("a", "First.", "Cure.");
                locked.context().warn("b", "Second.", "Cure.");
            }

            assertThat(duckula.run("warnings", "task", "users", "--clear", "a")
                            .assertSuccess()
                            .lines())
                    .singleElement()
                    .asString()
                    .startsWith("cleared [a]");
            duckula.run("warnings", "task", "users", "--clear", "a").assertFailure(2, "no warning 'a'");

            ObjectMapper json = new ObjectMapper();
            assertThat(json.readTree(
                            duckula.run("status", "--json").assertSuccess().stdout()))
                    .isEqualTo(json.readTree("""
                            [{"kind":"task","id":"users","state":"stopped","host":null,"pid":null,"position":null,
                              "lagMs":null,"completion":null,"counts":{},"error":null,"errorCode":null,"standbys":[],"processes":[],"requests":[],
                              "plan":{"started":false,"server":null,"problem":null,"nextRun":null,"nextVerify":null,
                                      "lastVerify":null},
                              "warnings":[{"key":"b","code":"b","message":"Second.","cure":"Cure.","since":"%s"}]}]
                            """.formatted(job.warnings().get(0).since())));
        }
    }
}
