package io.duckula.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.BufferedReader;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WorkspaceTest {
    /** A JVM that starts a process which ignores polite signals, says where it is, and never cleans up. */
    static final class Owner {
        public static void main(String[] arguments) throws IOException {
            Workspace workspace = Workspace.create("test");
            List<String> stubborn = List.of("sh", "-c", "trap '' HUP INT TERM; exec sleep 600");
            Child child = workspace.start(stubborn, Redirect.PIPE, workspace.resolve("log"));
            System.out.println(workspace.resolve(""));
            System.out.println(child.pid());
            System.in.readAllBytes();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"KILL", "TERM"})
    void nothingOutlivesTheJvm(String signal) throws IOException, InterruptedException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process owner =
                new ProcessBuilder(java, "-cp", System.getProperty("java.class.path"), Owner.class.getName()).start();
        try (BufferedReader output = owner.inputReader()) {
            Path folder = Path.of(output.readLine());
            long child = Long.parseLong(output.readLine());
            assertThat(folder).isDirectory();
            assertThat(runs(child)).isTrue();

            new ProcessBuilder("sh", "-c", "kill -s " + signal + " " + owner.pid())
                    .start()
                    .waitFor();

            await().atMost(Duration.ofMinutes(1)).until(() -> !runs(child) && !Files.exists(folder));
        } finally {
            owner.destroyForcibly();
        }
    }

    @Test
    void closingEndsAProcessAndRefusesNewOnes() {
        Workspace workspace = Workspace.create("test");
        Child child = workspace.start(List.of("sleep", "600"), Redirect.PIPE, workspace.resolve("log"));

        workspace.close();

        assertThat(child.endsWithin(Duration.ofMinutes(1))).isTrue();
        assertThat(workspace.resolve("")).doesNotExist();
        assertThatThrownBy(() -> workspace.run(List.of("true"))).isInstanceOf(SandboxException.class);
    }

    @Test
    void toolsGetTheirArgumentsAndInputAsTheyAre() {
        try (Workspace workspace = Workspace.create("test")) {
            assertThat(workspace.run(List.of("printf", "%s", "$HOME 'a b' *"))).isEqualTo("$HOME 'a b' *");
            assertThat(workspace.run(List.of("cat"), "鸭".getBytes(UTF_8))).isEqualTo("鸭");
            assertThatThrownBy(() -> workspace.run(List.of("sh", "-c", "echo why >&2; exit 7")))
                    .hasMessageContainingAll("exited with 7", "why");
        }
    }

    /** A zombie, which lingers in a container without an init process, has no command. */
    private static boolean runs(long pid) {
        return ProcessHandle.of(pid)
                .flatMap(process -> process.info().command())
                .isPresent();
    }
}
