package io.duckula.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.duckula.common.Installation;
import io.duckula.scheduler.launch.local.DetachedProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoFolderTest {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    /** A demo with one job, whose process id it prints. */
    static final class Owner {
        public static void main(String[] arguments) throws IOException {
            Path user = Path.of(arguments[0]);
            try (DemoFolder folder = new DemoFolder(new Installation(user, user))) {
                Path data = folder.installation().data();
                DetachedProcess job = new DetachedProcess(data.resolve("run/servers/local/task.t.pid"));
                job.start(new ProcessBuilder("sleep", "600"), data.resolve("job.log"));
                System.out.println(job.find().orElseThrow().pid());
                System.in.read();
            }
        }
    }

    @Test
    void sigkillLeavesNeitherJobsNorFiles(@TempDir Path temporary) throws IOException {
        Path data = temporary.resolve("my data");
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process demo = new ProcessBuilder(
                        java, "-cp", System.getProperty("java.class.path"), Owner.class.getName(), data.toString())
                .start();
        long pid = Long.parseLong(demo.inputReader().readLine());
        ProcessHandle job = ProcessHandle.of(pid).orElseThrow();

        demo.toHandle().destroyForcibly();

        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(data.resolve("tmp")).isEmptyDirectory());
        // A process that has ended, but that nobody has reaped, has no command.
        assertThat(job.info().command()).isEmpty();
    }
}
