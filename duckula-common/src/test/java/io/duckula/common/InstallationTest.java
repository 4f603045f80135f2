package io.duckula.common;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InstallationTest {
    @Test
    void dataDefaultsToTheUsersHomeAndAnEmptyVariableIsUnset() {
        Installation installation = Installation.fromEnvironment(
                Map.of("HOME", "/home/a", "DUCKULA_HOME", "/opt/duckula", "DUCKULA_DATA", ""));

        assertThat(installation.plugins())
                .containsExactly(Path.of("/opt/duckula/plugins"), Path.of("/home/a/.duckula/plugins"));
    }

    @Test
    void theUsersConfFolderReplacesTheDistributions(@TempDir Path data) throws IOException {
        Installation installation =
                Installation.fromEnvironment(Map.of("DUCKULA_HOME", "/opt/duckula", "DUCKULA_DATA", data.toString()));
        assertThat(installation.conf()).isEqualTo(Path.of("/opt/duckula/conf"));

        Files.createDirectory(data.resolve("conf"));

        assertThat(installation.conf()).isEqualTo(data.resolve("conf"));
    }

    @Test
    void aChosenEnvironmentMustHaveItsFolder(@TempDir Path data) throws IOException {
        Path prod = Files.createDirectories(data.resolve("conf/prod"));

        assertThat(in(data, " prod\r").conf()).isEqualTo(prod);
        assertThat(in(data, "").conf()).isEqualTo(data.resolve("conf"));
        assertThatThrownBy(in(data, "prd")::conf).hasMessageContaining("DUCKULA_ENV is 'prd'");
        assertThatThrownBy(in(data, "..")::conf).hasMessageContaining("no folder of that name");
    }

    private static Installation in(Path data, String environment) {
        return Installation.fromEnvironment(Map.of("DUCKULA_DATA", data.toString(), "DUCKULA_ENV", environment));
    }
}
