package io.duckula.scheduler.launch.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.duckula.common.Installation;
import io.duckula.common.secret.Secrets;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.Resources;
import io.duckula.common.spec.ServerSpec;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecParser;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.common.zk.ZooKeeperSettings;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.RetriableException;
import io.duckula.sandbox.Ports;
import io.duckula.sandbox.SshServer;
import io.duckula.sandbox.testing.SharedServers;
import io.duckula.scheduler.launch.Launch;
import io.duckula.scheduler.launch.Launcher;
import io.duckula.scheduler.launch.Workload;
import io.duckula.scheduler.launch.local.LogFile;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The launcher on a real server. A script stands in for the distribution here; the end-to-end tests upload the real one. */
class SshLauncherIT {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final Workload TASK = Workload.run(new SpecKey(Kind.TASK, "订单"));
    private static final String SECRET = "it's a \"$(secret)\"\nof two lines";
    private static final String OTHER_KEY =
            "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAhp+Cub1xJLC1RtzHN0sKiUk0Nc0caSHBa8IwIh5sS1";
    private static final String PROGRAM = """
            #!/bin/sh
            [ "$1" != --version ] || exit 0
            trap 'echo stopped cleanly; exit' TERM
            printf '%s\\n' "$*" "$zk" "$SECRET" "$DUCKULA_JAVA_OPTS" "$OWN" "$(cat "${0%/*}/../lib/version")" "pid $$"
            while :; do sleep 0.1; done
            """;

    private static SshServer ssh;

    @TempDir
    Path folder;

    private final String id = SharedServers.uniqueName("server");
    private final List<Launcher> launchers = new ArrayList<>();
    private ZooKeeperSession session;
    private SpecStore specs;
    private Path directory;

    @BeforeAll
    static void startServer() {
        ssh = SshServer.start();
    }

    @AfterAll
    static void stopServer() {
        if (ssh != null) {
            ssh.close();
        }
    }

    @BeforeEach
    void install() throws IOException {
        session = ZooKeeperSession.open(
                ZooKeeperSettings.of(SharedServers.zookeeper().address(), "/" + id));
        specs = new SpecStore(session, new Secrets(Map.of(), folder));
        directory = ssh.home().resolve("duckula-servers").resolve(id);
        write("home/bin/duckula", PROGRAM);
        write("home/lib/version", "first");
        write("home/conf/zk.properties", "# settings");
    }

    @AfterEach
    void close() {
        launchers.forEach(Launcher::close);
        session.close();
    }

    @Test
    void aJobOutlivesItsLauncherAndTheSshServerAndIsFoundAgain() throws IOException {
        Launcher first = launcher(ssh.members());
        assertThatThrownBy(first::survey).isInstanceOf(FatalException.class).hasMessageContaining("Initialise it");
        first.stop(TASK);
        assertThat(first.log(TASK, 10)).isEmpty();
        assertThat(first.initialise().get(0))
                .startsWith("Found Java " + Runtime.version().feature());
        Files.writeString(directory.resolve("environment"), "\ufeff# mine\r\n\r\n  OWN=a 'b' $c\r\n");

        long pid = start(first, TASK);
        first.close();
        Launcher second = launcher(ssh.members());
        assertThat(second.survey().memory().freeMib()).isPositive();
        ssh.kill();
        assertThatThrownBy(second::survey).isInstanceOf(RetriableException.class);
        ssh.restart();

        assertThat(second.survey().alive()).containsExactly(TASK);
        assertThat(start(second, TASK)).isEqualTo(pid);
        assertThat(second.log(TASK, 100))
                .startsWith("run task 订单\nzk:2181\n" + SECRET + "\n")
                .contains(" -Xmx256m\na 'b' $c\n");
        assertThat(Files.readString(Path.of("/proc/" + pid + "/cmdline"))).doesNotContain("secret");
        assertThat(Files.getPosixFilePermissions(directory)).isEqualTo(PosixFilePermissions.fromString("rwx------"));
        second.stop(TASK);
        await().atMost(PATIENCE).until(() -> second.survey().alive().isEmpty());
        assertThat(second.log(TASK, 1)).isEqualTo("stopped cleanly\n");
    }

    @Test
    void startsOneProcessWhenAskedByManyAtOnceAndKillsItEvenIfFrozen() throws Exception {
        Launcher launcher = initialised();

        List<Long> pids = Stream.generate(() ->
                        CompletableFuture.supplyAsync(() -> start(launcher, TASK), task -> new Thread(task).start()))
                .limit(12)
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .toList();

        assertThat(pids).containsOnly(pids.get(0));
        assertThat(directory.resolve("data/logs/task").toFile().list()).hasSize(1);
        signal("STOP", pids.get(0));
        assertThat(launcher.survey().alive()).containsExactly(TASK);
        launcher.kill(TASK);
        assertThat(launcher.survey().alive()).isEmpty();
        assertThat(start(launcher, TASK)).isNotEqualTo(pids.get(0));
    }

    @Test
    void leavesAloneAProcessThatHasInheritedAJobsPid() throws IOException {
        Launcher launcher = initialised();
        Workload dump = Workload.run(new SpecKey(Kind.DUMP, "d"));
        long pid = start(launcher, dump);
        launcher.kill(dump);
        Workload heir = new Workload(dump.job(), Workload.Action.VERIFY);
        long heirsPid = start(launcher, heir);
        Path record = directory.resolve("run/dump/d.pid");
        Files.writeString(record, Files.readString(record).replaceFirst("^" + pid, String.valueOf(heirsPid)));

        launcher.stop(dump);
        launcher.kill(dump);

        assertThat(launcher.survey().alive()).containsExactly(heir);
    }

    @Test
    void upgradesBesideRunningJobsAndUploadsOnlyWhatChanged() throws IOException {
        write("data/plugins/mine/a b.jar", "dropped in");
        write("home/conf/duckula-ops.properties", "the console's own");
        write("home/conf/console.key", "the console's own");
        Path registered = write("elsewhere/y.jar", "registered");
        SpecParser plugin =
                new SpecParser(specs.secrets()).read("", "{kind: plugin, id: x, path: '" + registered + "'}");
        specs.save(specs.snapshot(), List.of(plugin.drafts().get(0).document()));
        Launcher launcher = launcher(ssh.members() + ", directory: \"it's $HOME/*?\"");
        Path current = ssh.home().resolve("it's $HOME/*?/current");

        assertThat(launcher.initialise()).last().asString().contains("uploaded 5 of its 5 files");
        assertThat(current.resolve("conf").toFile().list()).containsExactly("zk.properties");
        assertThat(launcher.initialise()).last().asString().contains("up to date");
        Path old = current.toRealPath();
        long pid = start(launcher, TASK);
        assertThat(current.resolveSibling("data/plugins/mine/a b.jar")).hasContent("dropped in");
        assertThat(current.resolveSibling("data/plugins/x.jar")).hasContent("registered");

        write("home/lib/version", "second");
        assertThat(String.join("\n", launcher.initialise())).contains("uploaded 1 of its 5 files", "Kept the release");
        assertThat(old.resolve("lib/version")).hasContent("first");
        assertThat(start(launcher, TASK)).isEqualTo(pid);

        launcher.kill(TASK);
        Files.writeString(current.resolve("lib/version"), "damaged");
        assertThat(String.join("\n", launcher.initialise())).contains("uploaded 1 of", "Removed the unused release");
        assertThat(old).doesNotExist();
        start(launcher, TASK);
        assertThat(launcher.log(TASK, 2)).startsWith("second\n");

        write("home/bin/duckula", "#!/bin/sh\necho broken; exit 1");
        assertThatThrownBy(launcher::initialise).hasMessageContaining("broken");
        assertThat(current.resolve("bin/duckula")).hasContent(PROGRAM);
    }

    @Test
    void tellsAJobWhichLogToBoundAndFetchesAtMostAMegabyteOfIt() throws IOException {
        Launcher launcher = initialised();
        Workload task = Workload.run(new SpecKey(Kind.TASK, "t"));
        long pid = start(launcher, task);
        Path log = directory.resolve("data/logs/task/t.log");
        Files.writeString(log, "");
        Files.writeString(log.resolveSibling("t.log.1"), "x".repeat(10 << 20) + "\nlast\n");

        assertThat(new String(Files.readAllBytes(Path.of("/proc/" + pid + "/environ")), UTF_8))
                .contains(LogFile.VARIABLE + "=" + log + "\0");
        assertThat(launcher.log(task, 2)).hasSize(1 << 20).endsWith("x\nlast\n");
    }

    @Test
    void worksWithAGreetingAndOneSessionAndNamesWhatStopsALogin() throws IOException {
        Path startUp = Files.writeString(ssh.home().resolve(".shrc"), "echo Welcome; echo again >&2");
        try {
            Files.createFile(ssh.oneSessionSwitch());
            Launcher launcher = initialised();
            List<Long> pids = Stream.generate(() -> CompletableFuture.supplyAsync(
                            () -> start(launcher, TASK), task -> new Thread(task).start()))
                    .limit(4)
                    .toList()
                    .stream()
                    .map(CompletableFuture::join)
                    .toList();
            assertThat(pids).containsOnly(pids.get(0));
            launcher.kill(TASK);
            Files.writeString(startUp, "echo 'WARNING: Your password has expired.' >&2; exit 1");
            assertRefused(ssh.members(), "Your password has expired", "Renew");
        } finally {
            Files.delete(startUp);
            Files.deleteIfExists(ssh.oneSessionSwitch());
        }
    }

    @Test
    void aJobStartsWithTheConsolesBuildOfEachPluginAndTheServersOwnRelease() throws IOException {
        write("home/lib/duckula-install-4.0.9.jar", "");
        write("data/plugins/mine/old.jar", "first");
        Path other = write("data/plugins/other.jar", "of another console");
        Launcher launcher = initialised();
        Files.delete(other);
        Files.delete(folder.resolve("data/plugins/mine/old.jar"));
        write("data/plugins/mine/new.jar", "second");
        write("home/lib/version", "second");
        start(launcher, TASK);
        assertThat(directory.resolve("data/plugins/mine").toFile().list()).containsExactly("new.jar");
        assertThat(directory.resolve("data/plugins/other.jar")).exists();
        assertThat(launcher.log(TASK, 2)).startsWith("first\n");
        assertThat(launcher.survey().version()).isEqualTo("4.0.9");
    }

    @Test
    void refusesAnOldJavaAndADirectoryOfOtherFiles() throws IOException {
        Path java = write("old/bin/java", "#!/bin/sh\necho 'openjdk version \"1.8.0_402\"' >&2");
        Files.setPosixFilePermissions(java, PosixFilePermissions.fromString("rwx------"));

        assertRefused(ssh.members() + ", javaHome: '" + folder.resolve("old") + "'", "has Java 1.8.0_402");
        assertRefused(ssh.members() + ", javaHome: nowhere", "cannot run", "set javaHome");
        assertRefused(ssh.members() + ", directory: '" + folder + "'", "holds other files");
    }

    @Test
    void logsInByPasswordOrEncryptedKeyAndThroughAJumpHost() {
        String pinned = account() + ", hostKey: ['" + OTHER_KEY + "', '" + ssh.hostKey() + "']";
        String encrypted = pinned + ", privateKey: '${file:" + ssh.protectedKey() + "}'";
        String jump = ", jump: {" + pinned + ", password: '" + ssh.password() + "'}";

        assertThat(launcher(encrypted + ", passphrase: '" + ssh.password() + "'" + jump)
                        .initialise())
                .last()
                .asString()
                .startsWith("Installed");
        assertRefused(encrypted, "passphrase is missing");
        assertRefused(encrypted + ", passphrase: hidden", "passphrase is wrong");
        assertRefused(pinned + ", password: hidden", "was refused");
        assertRefused(pinned + ", privateKey: /home/hidden/id_rsa", "not a private key", "${file:PATH}");
        assertThatThrownBy(launcher("host: '127.0.0.1:" + Ports.free() + "', user: u, password: p" + jump)::survey)
                .isInstanceOf(RetriableException.class)
                .hasMessageContaining("jump host cannot");
    }

    @Test
    void refusesAHostKeyThatIsNotPinnedAndShowsTheLineToAdd() {
        String login = account() + ", password: '" + ssh.password() + "'";
        String line = "hostKey: " + ssh.hostKey();

        assertRefused(login, "is not pinned", "SHA256:", line);
        assertRefused(login + ", hostKey: " + OTHER_KEY, "has changed", "SHA256:", line);
        assertRefused(ssh.members() + ", jump: {" + login + "}", "jump host", "is not pinned", line);
    }

    @Test
    void givesUpOnACommandThatHangsAndConnectsAgain() {
        try (RemoteHost host = new RemoteHost(server(ssh.members()), "processes.sh")) {
            assertThatThrownBy(() -> host.run(host.script().call("sleep", "600"), "wait", Duration.ofSeconds(1)))
                    .isInstanceOf(RetriableException.class)
                    .hasMessageContaining("did not answer in time");

            assertThat(host.run(host.script().call("echo", "again"), "speak", PATIENCE))
                    .isEqualTo("again\n");
        }
    }

    @Test
    @Tag("long")
    void givesUpOnAHostThatNeverSpeaksEvenBehindAJumpHost() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            String members = "host: '127.0.0.1:" + silent.getLocalPort() + "', user: u, password: p";

            assertThatThrownBy(launcher(members)::survey).isInstanceOf(RetriableException.class);
            assertThatThrownBy(launcher(members + ", jump: {" + ssh.members() + "}")::survey)
                    .isInstanceOf(RetriableException.class);
        }
    }

    private void assertRefused(String members, String... fragments) {
        assertThatThrownBy(launcher(members)::initialise)
                .isInstanceOf(FatalException.class)
                .hasMessageContainingAll(fragments)
                .hasMessageNotContaining("hidden");
    }

    private static String account() {
        return "host: '" + ssh.address() + "', user: " + SshServer.USER;
    }

    /** Returns the pid that the job itself reports. */
    private static long start(Launcher launcher, Workload workload) {
        launcher.start(
                new Launch(workload, Resources.DEFAULT, Map.of("zk", "zk:2181"), Map.of("SECRET", SECRET), null));
        String line = await().atMost(PATIENCE).until(() -> launcher.log(workload, 1), last -> last.startsWith("pid "));
        return Long.parseLong(line.substring("pid ".length()).strip());
    }

    private static void signal(String signal, long pid) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("sh", "-c", "kill -s " + signal + " " + pid)
                        .start()
                        .waitFor())
                .isZero();
    }

    private Launcher initialised() {
        Launcher launcher = launcher(ssh.members());
        launcher.initialise();
        return launcher;
    }

    private Launcher launcher(String members) {
        Launcher launcher = new SshLauncher(
                server(members), new Installation(folder.resolve("home"), folder.resolve("data")), specs);
        launchers.add(launcher);
        return launcher;
    }

    private ServerSpec server(String members) {
        SpecParser parser = new SpecParser(specs.secrets()).read("", "{kind: server, id: " + id + ", " + members + "}");
        assertThat(parser.faults()).isEmpty();
        return (ServerSpec) parser.drafts().get(0).spec();
    }

    private Path write(String name, String content) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, content);
    }
}
