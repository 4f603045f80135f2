package io.duckula.ops.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.common.Installation;
import io.duckula.plugin.InvalidInputException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConsoleSettingsTest {
    @TempDir
    Path folder;

    @Test
    void listensOnLoopbackUnlessTold() {
        assertThat(settings(Map.of()).host()).isEqualTo("127.0.0.1");
        assertThat(settings(Map.of()).port()).isEqualTo(8080);
        assertThat(settings(Map.of()).isBehindProxy()).isFalse();
    }

    @Test
    void prefersTheOptionThenTheVariableThenTheFile() throws IOException {
        Path conf = Files.createDirectory(folder.resolve("conf"));
        Files.writeString(
                conf.resolve("duckula-ops.properties"),
                "Duckula.Console.Port = 81 \r\nduckula.console.tls.key=key.pem\r\n",
                StandardCharsets.UTF_16);
        ConsoleSettings withVariable = settings(Map.of("DUCKULA_CONSOLE_PORT", "82"));

        assertThat(settings(Map.of()).port()).isEqualTo(81);
        assertThat(withVariable.port()).isEqualTo(82);
        assertThat(withVariable.withPort(83).port()).isEqualTo(83);
        assertThat(withVariable.file("tls.key")).isEqualTo(conf.resolve("key.pem"));
    }

    @Test
    void namesBothPlacesOfAWrongSetting() {
        assertThatThrownBy(
                        () -> settings(Map.of("DUCKULA_CONSOLE_PORT", "70000")).port())
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll("'70000'", "DUCKULA_CONSOLE_PORT", "duckula.console.port");
    }

    @Test
    void knowsEveryKeyOfTheShippedFileAndNoOther() throws IOException {
        String shipped = Files.readString(Path.of("../duckula-install/src/main/conf/duckula-ops.properties"));
        Path file = Files.createDirectory(folder.resolve("conf")).resolve("duckula-ops.properties");

        Files.writeString(file, shipped.replace("#duckula.", "duckula."));
        assertThat(settings(Map.of()).port()).isEqualTo(8080);

        Files.writeString(file, "common.os.ssh.username=old\n");
        assertThatThrownBy(() -> settings(Map.of()))
                .hasMessageContainingAll("duckula-ops.properties:1: ", "is unknown", "emove the line");

        Files.writeString(file, "\nduckula.console.tls.crt=cert.pem\n");
        assertThatThrownBy(() -> settings(Map.of()))
                .hasMessageContainingAll("duckula-ops.properties:2: ", "Did you mean 'duckula.console.tls.cert'?");
    }

    private ConsoleSettings settings(Map<String, String> environment) {
        return ConsoleSettings.resolve(environment, new Installation(folder, folder));
    }
}
