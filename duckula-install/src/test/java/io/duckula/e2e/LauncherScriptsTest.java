package io.duckula.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The two shell scripts, with small scripts in place of {@code java} and {@code mvn} that record how they were called. */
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

    private void program(String path, String body) throws IOException {
        Path file = folder.resolve(path);
        Files.createDirectories(file.getParent());
        Files.writeString(file, "#!/bin/sh\n" + body + "\n");
        assertThat(file.toFile().setExecutable(true)).isTrue();
    }
}
