package io.duckula.common.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class StopSignalsTest {
    private Process process;
    private BufferedReader output;

    /** Says when it is ready and when it was asked to stop, and ends when its input does. */
    public static final class Patient {
        public static void main(String[] arguments) throws IOException {
            try (StopSignals unused = StopSignals.handle(() -> System.out.println("stopping"))) {
                System.out.println("ready");
                System.in.readAllBytes();
            }
        }
    }

    @BeforeEach
    void signalOnce() throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        process = new ProcessBuilder(java, "-cp", System.getProperty("java.class.path"), Patient.class.getName())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        output = process.inputReader(UTF_8);
        assertThat(output.readLine()).isEqualTo("ready");
        process.toHandle().destroy();
        assertThat(output.readLine()).isEqualTo("stopping");
    }

    @AfterEach
    void kill() {
        process.destroyForcibly();
    }

    @Test
    void afterOneSignalTheProcessEndsInItsOwnWay() throws Exception {
        process.getOutputStream().close();

        assertThat(process.waitFor()).isZero();
    }

    @Test
    void aSecondSignalEndsItAtOnce() throws Exception {
        process.toHandle().destroy();

        assertThat(process.waitFor()).isEqualTo(128 + 15);
    }
}
