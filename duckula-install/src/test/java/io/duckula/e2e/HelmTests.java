package io.duckula.e2e;

import io.duckula.sandbox.KubernetesServer;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** Gives each class a real API server without nodes, and each test a namespace in it. */
@Tag("long")
abstract class HelmTests {
    static KubernetesServer cluster;

    @TempDir
    Path folder;

    HelmRig rig;

    @BeforeAll
    static void startCluster() {
        cluster = KubernetesServer.start();
    }

    @AfterAll
    static void stopCluster() {
        if (cluster != null) {
            cluster.close();
        }
    }

    @BeforeEach
    void makeNamespace() {
        rig = new HelmRig(cluster, folder);
    }

    @AfterEach
    void closeRig() {
        rig.close();
    }
}
