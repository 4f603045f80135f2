package io.duckula.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shell scripts, with small scripts in place of {@code java} and {@code mvn} that record how they were called. */
class LauncherScriptsTest {
    private static final String MAVEN = """
            echo built >> builds
            echo 'noise from the build'
            mkdir -p duckula-install/target/duckula/bin
            cp duckula-install/src/main/bin/duckula duckula-install/target/duckula/bin
            touch duckula-install/target/duckula/.built
            """;

    private Path folder;
    private Path checkout;
    private Path script;
    private Duckula duckula;

    @BeforeEach
    void layOutACheckout(@TempDir Path temporary) throws IOException {
        folder = temporary.toRealPath();
        checkout = folder.resolve("a checkout");
        script = Files.createDirectories(checkout.resolve("duckula-install/src/main/bin"))
                .resolve("duckula");
        Files.copy(Path.of("src/main/bin/duckula"), script);
        Files.copy(Path.of("../duckula"), checkout.resolve("duckula"));
        for (String file : List.of("pom.xml", ".mvn", "duckula-install/pom.xml")) {
            Files.createFile(checkout.resolve(file));
        }
        program("tools/mvn", MAVEN);
        program("a jdk/bin/java", "echo \"$$\"; printf '%s\\n' \"$@\"");
        Files.writeString(
                folder.resolve("a jdk/release"), "JAVA_VERSION=\"17.0.15\"\nJAVA_VERSION_DATE=\"2025-04-15\"\n");
        duckula = new Duckula(folder)
                .launcher(script)
                .env("JAVA_HOME", folder.resolve("a jdk").toString())
                .env("PATH", folder.resolve("tools") + ":" + System.getenv("PATH"));
    }

    @Test
    void becomesJavaWithTheArgumentsUntouchedEvenThroughLinks() throws IOException {
        Path link = Files.createSymbolicLink(folder.resolve("link"), folder.relativize(script));
        Path linkToLink = Files.createSymbolicLink(folder.resolve("tools/duckula"), link);

        Duckula.Running running = duckula.launcher(linkToLink).start("tail", "a `b` *", "");

        assertThat(running.awaitExit().assertSuccess().lines())
                .startsWith(String.valueOf(running.handle().pid()))
                .endsWith(checkout + "/duckula-install/src/main/lib/*", "io.duckula.cli.Main", "tail", "a `b` *", "")
                .contains("-Djava.io.tmpdir=" + duckula.data().resolve("tmp"), "-XX:+UseSerialGC");
    }

    @Test
    void theUsersOptionsWin() {
        Duckula.Result result =
                duckula.env("DUCKULA_JAVA_OPTS", "-Xmx1g -XX:+UseG1GC *").run();

        assertThat(result.lines())
                .containsSubsequence("-Xmx256m", "-Xmx1g", "*")
                .doesNotContain("-XX:+UseSerialGC");
    }

    @Test
    void refusesAMissingOrOldJava() throws IOException {
        Files.writeString(folder.resolve("a jdk/release"), "JAVA_VERSION=\"11.0.2\"\n");
        duckula.run().assertFailure(1, "is Java 11", "Install Java 17");

        program("old/bin/java", "echo 'java version \"1.8.0_402\"' >&2");
        duckula.env("JAVA_HOME", folder.resolve("old").toString()).run().assertFailure(1, "is Java 8");

        duckula.env("JAVA_HOME", folder.toString()).run().assertFailure(1, "has no bin/java");
    }

    @Test
    void aCheckoutBuildsOnceForTwoCallersAndAgainWhenASourceChanges() throws IOException {
        duckula.launcher(checkout.resolve("duckula"));

        for (Duckula.Running running : List.of(duckula.start("status"), duckula.start("status"))) {
            assertThat(running.awaitExit().assertSuccess().stdout())
                    .endsWith("status\n")
                    .doesNotContain("noise");
        }
        assertThat(checkout.resolve("builds")).hasContent("built");

        Files.setLastModifiedTime(script, FileTime.from(Instant.now().plusSeconds(60)));
        duckula.run().assertSuccess();
        assertThat(checkout.resolve("builds")).hasContent("built\nbuilt");
    }

    @Test
    void aFailedBuildIsShownAndNothingRuns() throws IOException {
        program("tools/mvn", "echo '[ERROR] no such symbol'; exit 1");

        Duckula.Result result = duckula.launcher(checkout.resolve("duckula")).run();

        assertThat(result.assertFailure(1, "no such symbol", "the build failed").stdout())
                .isEmpty();
    }

    @Test
    void theOriginalsScriptsPassTheirArgumentsOnAndKeepDebuggingOnLoopback() throws IOException {
        duckula.launcher(sibling("docker-dump.sh"));

        assertThat(duckula.run("full", "0", "2113", "a 'b' *", "-1")
                        .assertSuccess()
                        .lines())
                .endsWith("run", "dump", "full", "--start-id=a 'b' *", "--max-rows=-1")
                .anyMatch(option -> option.matches("-agentlib:jdwp=.*address=127.0.0.1:2113"));
        assertThat(duckula.run("full", "2723", "null", "-", "5").stdout())
                .endsWith("full\n--max-rows=5\n")
                .doesNotContain("jdwp", "jmxremote");
        duckula.run("full", "65536").assertFailure(2, "The JMX port '65536'");
        duckula.run("../full").assertFailure(2, "the id of a dump");

        duckula.launcher(sibling("docker-consumer.sh")).javaOption("-Dcom.sun.management.jmxremote.ssl=true");
        assertThat(duckula.run("c", "2723").lines())
                .endsWith("run", "consumer", "c")
                .contains("-Dcom.sun.management.jmxremote.port=2723");
        duckula.run("c", "1", "2", "3").assertFailure(2, "too many arguments");
    }

    @Test
    void theImageIsBuiltFromTheDistributionAndPushedOnlyIfAsked() throws IOException {
        Path home = script.getParent().getParent();
        program("tools/docker", "printf '[%s]' \"$@\"; echo");
        duckula.launcher(sibling("docker-build.sh")).run().assertFailure(2, "is not a distribution");
        Files.createFile(Files.createDirectory(home.resolve("docker")).resolve("Dockerfile"));
        Files.createFile(Files.createDirectory(home.resolve("lib")).resolve("duckula-install-4.1.jar"));

        assertThat(duckula.run().assertSuccess().lines())
                .containsExactly("[build][--file][%s/docker/Dockerfile][--tag][duckula:4.1][%s]".formatted(home, home));
        assertThat(duckula.env("DUCKULA_IMAGE", "ours/cdc")
                        .run(home.toString(), "v1", "push")
                        .lines())
                .endsWith("[push][ours/cdc:v1]");
    }

    /** Puts another script beside bin/duckula, with the one that it may call. */
    private Path sibling(String name) throws IOException {
        for (String file : List.of(name, "job.sh")) {
            Files.copy(Path.of("src/main/bin", file), script.resolveSibling(file), StandardCopyOption.REPLACE_EXISTING);
        }
        return script.resolveSibling(name);
    }

    private void program(String path, String body) throws IOException {
        Path file = folder.resolve(path);
        Files.createDirectories(file.getParent());
        Files.writeString(file, "#!/bin/sh\n" + body + "\n");
        assertThat(file.toFile().setExecutable(true)).isTrue();
    }
}
