package io.duckula.scheduler.launch.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.duckula.common.Installation;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.Resources;
import io.duckula.common.spec.ServerSpec;
import io.duckula.common.spec.SpecKey;
import io.duckula.scheduler.launch.Launch;
import io.duckula.scheduler.launch.Launcher;
import io.duckula.scheduler.launch.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A script stands in for the distribution. */
class LocalLauncherTest {
    private static final Workload TASK = Workload.run(new SpecKey(Kind.TASK, "a.b"));

    @TempDir
    Path folder;

    @Test
    void startsOneProcessAndNeverTakesAnotherForIt() throws IOException {
        Path script = Files.createDirectories(folder.resolve("my home/bin")).resolve("duckula");
        Files.writeString(
                script,
                "#!/bin/sh\necho \"$DUCKULA_OUTPUT_FILE\" >\"$DUCKULA_DATA/told\"\n"
                        + "echo \"$* $KEY ${DUCKULA_JAVA_OPTS##* }\"\nexec sleep 300\n");
        assertThat(script.toFile().setExecutable(true)).isTrue();
        Launcher launcher = new LocalLauncher(
                new ServerSpec("here", ServerSpec.Type.LOCAL, null, null, null),
                new Installation(folder.resolve("my home"), folder));
        Launch launch = new Launch(TASK, Resources.DEFAULT, Map.of(), Map.of("KEY", "k"), null);
        Path pidFile = folder.resolve("run/servers/here/task.a.b.pid");

        launcher.start(launch);
        String record = Files.readString(pidFile);
        try {
            launcher.start(launch);
            await().atMost(Duration.ofMinutes(2))
                    .until(() -> launcher.log(TASK, 9).equals("run task a.b k -Xmx256m\n"));
            assertThat(folder.resolve("told"))
                    .hasContent(folder.resolve("logs/task/a.b/here.log").toString());
            Files.writeString(pidFile, record.replace("\"began\":\"", "\"began\":\"earlier"));
            assertThat(launcher.survey().alive()).isEmpty();
            launcher.kill(TASK);
            Files.writeString(pidFile, record.replace("\"format\":1", "\"format\":2"));
            assertThatThrownBy(() -> launcher.start(launch)).hasMessageContaining("a later duckula");
            Files.writeString(pidFile, record);
            assertThat(launcher.survey().alive()).containsExactly(TASK);
        } finally {
            Files.writeString(pidFile, record);
            launcher.kill(TASK);
        }
        assertThat(launcher.survey().alive()).isEmpty();
    }

    @Test
    void theEndOfALogIsReadAcrossARollover() throws IOException {
        LogFile log = new LogFile(Files.writeString(folder.resolve("log"), "after\n"));
        Files.writeString(folder.resolve("log.1"), "0123456789\n".repeat(1 << 20) + "before\n");

        assertThat(log.tail(2)).isEqualTo("before\nafter\n");
    }
}
