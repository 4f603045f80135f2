package io.duckula.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.duckula.common.Installation;
import io.duckula.sandbox.testing.SharedServers;
import io.duckula.scheduler.launch.local.LocalLauncher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a job in the background leaves in the data folder. Its password is in a variable that is not set, so it fails. */
@Tag("long")
class JobFilesIT {
    private static final String SPECS = """
            {kind: instance, id: i, host: "127.0.0.1:1", user: me, password: "${env:NOT_SET}"}
            ---
            {kind: middleware, id: bus, type: kafka, url: "127.0.0.1:1"}
            ---
            {kind: task, id: t, instance: i, middleware: bus, rules: "db`t`{'topic':'t'}"}
            """;

    @TempDir
    Path folder;

    private Duckula duckula;

    @BeforeEach
    void apply() throws IOException {
        duckula = new Duckula(folder)
                .defaultLogin()
                .env("zk", SharedServers.zookeeper().address())
                .env("rootpath", SharedServers.uniqueName("/files"))
                .env("DUCKULA_LOG", "warn");
        duckula.run(
                        "apply",
                        "-f",
                        Files.writeString(folder.resolve("specs.yaml"), SPECS).toString())
                .assertSuccess();
    }

    @AfterEach
    void close() {
        duckula.close();
        LocalLauncher.killAll(new Installation(Duckula.HOME, duckula.data()));
    }

    @Test
    void theLogOfALaunchedJobEndsWithItsError() throws IOException {
        duckula.start("console", "--port", "0").awaitStdout("The console is at");
        duckula.run("start", "task", "t").assertSuccess();

        await().atMost(TaskRig.PATIENCE)
                .until(() -> duckula.run("status").stdout().contains("failed"));
        await().atMost(TaskRig.PATIENCE)
                .until(() -> ProcessHandle.allProcesses().noneMatch(this::runsTheJob));

        assertThat(duckula.run("logs", "task", "t", "-n", "2").assertSuccess().stdout())
                .contains("the variable NOT_SET", "Set it in the environment");
    }

    @Test
    void allFilesAreTheOwnersAloneWhateverTheUmask() throws IOException {
        Path earlier = Files.createFile(
                Files.createDirectories(duckula.data().resolve("replays/old")).resolve("binlog.000001"));
        for (Path file = earlier; file.startsWith(duckula.data()); file = file.getParent()) {
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxrwxrwx"));
        }

        duckula.launcher(Path.of("sh"))
                .run(
                        "-c",
                        "umask 0; exec \"$0\" t",
                        Duckula.HOME.resolve("bin/run.sh").toString());
        await().atMost(TaskRig.PATIENCE)
                .until(() -> ProcessHandle.allProcesses().noneMatch(this::runsTheJob));

        assertThat(Files.readString(duckula.data().resolve("logs/task/t/job.log")))
                .endsWith("has the console's variables.\n");
        try (Stream<Path> files = Files.walk(duckula.data())) {
            assertThat(files)
                    .allSatisfy(file -> assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                            .as(file.toString())
                            .endsWith("------"));
        }
    }

    @Test
    void aFullLogIsRolledOverUnderRunShAndStillEndsWithTheError() throws IOException {
        Path log = fullLog("t");

        duckula.env("DUCKULA_LOG", "info")
                .launcher(Duckula.HOME.resolve("bin/run.sh"))
                .run("t");
        await().atMost(TaskRig.PATIENCE)
                .until(() -> ProcessHandle.allProcesses().noneMatch(this::runsTheJob));

        assertThat(Files.readString(log))
                .doesNotContain("an earlier line")
                .containsOnlyOnce("task/t is starting.")
                .endsWith("has the console's variables.\n");
        assertThat(duckula.launcher(Duckula.HOME.resolve("bin/duckula"))
                        .run("logs", "task", "t")
                        .stdout())
                .contains("task/t is starting.");
        Path backup = log.resolveSibling("job.log.1");
        assertThat(backup).hasSize(10 << 20);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(backup)))
                .isEqualTo("rw-------");
    }

    @Test
    void runShShowsWhyAJobDidNotStartEvenIfItsLogWasRolledOver() throws IOException {
        Path log = fullLog("absent");
        duckula.launcher(Duckula.HOME.resolve("bin/run.sh"));

        // The warning about this level is the log event that rolls the file over.
        duckula.env("DUCKULA_LOG", "loud").run("absent").assertFailure(2, "There is no task 'absent'");
        assertThat(Files.size(log)).isLessThan(10_000);

        duckula.javaOption("-Xmx1k").run("absent").assertFailure(1, "heap");
        assertThat(Files.readString(log)).contains("There is no task 'absent'", "heap");
    }

    private Path fullLog(String id) throws IOException {
        Path logs = Files.createDirectories(duckula.data().resolve("logs/task").resolve(id));
        return Files.writeString(logs.resolve("job.log"), "an earlier line\n".repeat(1 << 20));
    }

    private boolean runsTheJob(ProcessHandle process) {
        String command = process.info().commandLine().orElse("");
        return command.contains(duckula.data().toString()) && command.endsWith(" run task t");
    }

    @Test
    void aJavaWithoutAModuleIsRefusedByItsName() {
        duckula.javaOption("--limit-modules=java.se")
                .run("status")
                .assertFailure(1, "lacks the modules jdk.httpserver, jdk.unsupported");
    }

    @Test
    void statusLeavesItsClassesForLaterCommandsAndADamagedArchiveDoesNoHarm() throws IOException {
        String first = duckula.env("DUCKULA_JAVA_OPTS", "")
                .run("status")
                .assertSuccess()
                .stdout();
        Path archive;
        try (Stream<Path> files = Files.list(duckula.data().resolve("tmp"))) {
            archive = files.filter(file -> file.toString().endsWith(".jsa"))
                    .findAny()
                    .orElseThrow();
        }
        assertThat(duckula.run("status")).isEqualTo(new Duckula.Result(0, first, ""));

        byte[] bytes = Files.readAllBytes(archive);
        Arrays.fill(bytes, bytes.length / 3, bytes.length / 2, (byte) 1);
        Files.delete(archive);
        Files.write(archive, bytes);
        assertThat(duckula.run("status")).isEqualTo(new Duckula.Result(0, first, ""));
    }
}
