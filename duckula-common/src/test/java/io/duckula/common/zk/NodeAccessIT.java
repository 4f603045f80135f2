package io.duckula.common.zk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.plugin.FatalException;
import io.duckula.plugin.InvalidInputException;
import io.duckula.sandbox.testing.SharedServers;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NodeAccessIT {
    private final String parent = SharedServers.uniqueName("/shared");
    private final String root = parent + "/duckula";

    @TempDir
    Path conf;

    @Test
    void aLoginRestrictsNewNodesButNotThoseAboveTheRoot() {
        try (ZooKeeperSession owner = open("duckula:right");
                ZooKeeperSession stranger = open("")) {
            owner.ensure(root + "/specs/task");

            assertThat(owner.children(root + "/specs")).containsExactly("task");
            assertThat(stranger.children(parent)).containsExactly("duckula");
            assertThatThrownBy(() -> stranger.read(root + "/specs/task"))
                    .isInstanceOf(FatalException.class)
                    .hasMessageContaining("DUCKULA_ZK_AUTH");
            assertThatThrownBy(() -> stranger.ensure(root + "/more")).hasMessageContaining("without a login");
            assertThatThrownBy(() -> open("duckula:wrong"))
                    .hasMessageContaining("this login")
                    .hasMessageNotContaining("wrong");
        }
    }

    @Test
    void theFirstLoginRestrictsWhatWasStoredBefore() {
        try (ZooKeeperSession stranger = open("")) {
            stranger.ensure(root + "/specs/task");

            try (ZooKeeperSession owner = open("duckula:right")) {
                assertThat(owner.read(root + "/specs/task")).isEmpty();
                assertThat(owner.settings().toString()).doesNotContain("right");
            }
            assertThatThrownBy(() -> stranger.read(root + "/specs/task")).hasMessageContaining("ACLs");
        }
    }

    @Test
    void refusesALoginWithoutAUser() {
        assertThatThrownBy(() -> open("only-a-password"))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageNotContaining("only-a");
    }

    private ZooKeeperSession open(String auth) {
        return ZooKeeperSession.open(ZooKeeperSettings.resolve(
                SharedServers.zookeeper().address(), Map.of("rootpath", root, "DUCKULA_ZK_AUTH", auth), conf));
    }
}
