package io.duckula.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.duckula.common.Installation;
import io.duckula.common.secret.Secrets;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.Resources;
import io.duckula.common.spec.ServerSpec;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.common.zk.ZooKeeperSettings;
import io.duckula.plugin.FatalException;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.Podman;
import io.duckula.sandbox.Ports;
import io.duckula.sandbox.SshServer;
import io.duckula.sandbox.testing.SharedServers;
import io.duckula.scheduler.launch.Launch;
import io.duckula.scheduler.launch.Launcher;
import io.duckula.scheduler.launch.Workload;
import io.duckula.scheduler.launch.ssh.DockerLauncher;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Builds the image with Podman, and has the Docker launcher run a task in it over SSH. */
@Tag("long")
class DockerIT {
    private static final String IMAGE = "localhost/duckula:test";
    private static final Workload TASK = Workload.run(new SpecKey(Kind.TASK, "t"));

    @TempDir
    Path folder;

    private final MysqlServer mysql = SharedServers.mysql();
    private final String root = SharedServers.uniqueName("docker");
    private final String http = Ports.HOST + ":" + Ports.free();

    @Test
    void theImageRunsATaskThatTheLauncherStarts() throws IOException {
        try (Podman podman = Podman.open();
                SshServer ssh = SshServer.start();
                TaskRig rig = new TaskRig(folder, mysql);
                ZooKeeperSession session = ZooKeeperSession.open(
                        ZooKeeperSettings.of(SharedServers.zookeeper().address(), "/" + root)
                                .withKey(new Secrets(Map.of(), rig.duckula.data())))) {
            rig.duckula.defaultLogin();
            apply(rig, ssh.members() + ", engine: '" + podman.program() + "'");
            Path data = rig.duckula.data();
            Files.writeString(
                    Files.createDirectories(data.resolve("plugins/mine")).resolve("file"), "first");
            Files.writeString(
                    Files.createDirectories(data.resolve("conf")).resolve("zk.properties"),
                    "duckula.zk.rootpath=/" + root);
            SpecStore specs = new SpecStore(session, new Secrets(Map.of(), data));
            try (Launcher launcher = new DockerLauncher(
                    specs.get(ServerSpec.class, "box"), new Installation(Duckula.HOME, data), specs)) {
                assertThatThrownBy(launcher::initialise)
                        .isInstanceOf(FatalException.class)
                        .hasMessageContaining("cannot pull the image " + IMAGE);
                build(podman);
                assertThat(launcher.initialise()).contains("Found the image " + IMAGE + ".");
                runTask(launcher, podman, rig);
            }
        }
    }

    private void apply(TaskRig rig, String server) {
        mysql.execute(
                "CREATE USER " + root + " IDENTIFIED BY 'hidden password'",
                "GRANT SELECT, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO " + root,
                "CREATE TABLE " + rig.database + ".orders (id INT PRIMARY KEY, note TEXT) CHARSET utf8mb4");
        rig.duckula.env("rootpath", "/" + root);
        rig.instance("user", root)
                .instance("password", "hidden password")
                .tryToApply("{kind: server, id: box, type: docker, image: '" + IMAGE + "', " + server
                        + ", runOptions: ['--label=mine=a b']}")
                .assertSuccess();
    }

    private static void build(Podman podman) {
        podman.run(
                "build",
                "--pull-never",
                "--network=host",
                "--layers=false",
                "--build-arg=BASE=" + podman.importBase(),
                "--tag=" + IMAGE,
                "--file=" + Duckula.HOME.resolve("docker/Dockerfile"),
                Duckula.HOME.toString());
    }

    private void runTask(Launcher launcher, Podman podman, TaskRig rig) throws IOException {
        String key = Files.readString(rig.duckula.data().resolve("secret.key")).strip();
        Launch launch = new Launch(
                TASK,
                new Resources(600, 1500),
                Map.of(
                        "zk",
                        SharedServers.zookeeper().address(),
                        "DUCKULA_HTTP",
                        http,
                        "DUCKULA_JAVA_OPTS",
                        "-XX:TieredStopAtLevel=1"),
                Map.of("DUCKULA_SECRET_KEY", key),
                null);
        assertThat(launcher.log(TASK, 10)).isEmpty();
        launcher.start(launch);
        until(() -> launcher.log(TASK, 100).contains("Reading MySQL")
                || launcher.survey().alive().isEmpty());
        assertThat(launcher.log(TASK, 100)).contains("Reading MySQL");
        mysql.execute("INSERT INTO " + rig.database + ".orders VALUES (1, '订单'), (2, 'b')");
        rig.awaitEqualTo(mysql);

        String container =
                podman.run("ps", "--quiet", "--filter=label=mine=a b").strip();
        launcher.start(launch);
        assertThat(podman.run("ps", "--all", "--quiet").strip()).isEqualTo(container);
        assertThat(podman.run(
                        "inspect",
                        "--format={{.HostConfig.Memory}} {{.HostConfig.NanoCpus}} {{.Config.CreateCommand}}",
                        container))
                .startsWith((600 << 20) + " 1500000000 ")
                .doesNotContain(key);
        try (InputStream metrics =
                URI.create("http://" + http + "/metrics").toURL().openStream()) {
            assertThat(new String(metrics.readAllBytes(), StandardCharsets.UTF_8))
                    .contains("duckula_");
        }
        Files.writeString(rig.duckula.data().resolve("plugins/mine/file"), "second");
        assertThat(launcher.initialise()).last().asString().startsWith("Kept the release");
        assertThat(podman.run("exec", container, "sh", "-c", "id -u; cat plugins/mine/file"))
                .isEqualTo("10001\nfirst");

        podman.run("pause", container);
        assertThat(launcher.survey().alive()).containsExactly(TASK);
        launcher.kill(TASK);
        assertThat(launcher.survey().alive()).isEmpty();
        mysql.execute("INSERT INTO " + rig.database + ".orders VALUES (3, 'while it was down')");
        launcher.start(launch);
        rig.awaitEqualTo(mysql);

        launcher.stop(TASK);
        until(() -> launcher.survey().alive().isEmpty());
        launcher.stop(TASK);
        assertThat(launcher.log(TASK, 1)).containsIgnoringCase("stopped").hasLineCount(1);
        assertThat(launcher.initialise()).last().asString().startsWith("Removed the unused release");
    }

    private static void until(Callable<Boolean> condition) {
        await().pollInterval(Duration.ofMillis(500)).atMost(TaskRig.PATIENCE).until(condition);
    }
}
