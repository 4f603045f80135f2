package io.duckula.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.sandbox.Database;
import io.duckula.sandbox.testing.SharedServers;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The example of docs/embedded.md, and the libraries as {@code install-libraries} leaves them. */
@Tag("long")
class ExampleAppIT {
    private static Path built;

    @BeforeAll
    static void build(@TempDir Path folder) throws Exception {
        built = ExampleBuild.run("embedded-app", folder);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void itGetsTheExistingRowsIsKilledAndGetsWhatItMissed(boolean postgres, @TempDir Path folder) {
        String name = SharedServers.uniqueName("app");
        Database source = postgres ? SharedServers.postgres() : SharedServers.mysql();
        String address = postgres
                ? "postgresql://postgres@" + SharedServers.postgres().address() + "/postgres"
                : "mysql://root@" + SharedServers.mysql().address();
        String table = name + ".orders";
        source.execute(
                "CREATE SCHEMA " + name,
                "CREATE TABLE " + table + " (id INT PRIMARY KEY, item TEXT)",
                "INSERT INTO " + table + " VALUES (1, 'tea'), (2, NULL)");
        String[] command = {
            "-XX:TieredStopAtLevel=1",
            "-jar",
            built.resolve("embedded-app-1.0.jar").toString(),
            address,
            table
        };

        try (Duckula java = new Duckula(folder).launcher(Path.of(System.getProperty("java.home"), "bin", "java"))) {
            Duckula.Running first = java.start(command).awaitStdout("READ id=2").awaitStderr("has ended the load");
            assertThat(java.run(command).stderr()).contains("is in use by another process");
            assertThat(first.sigkill().lines()).containsExactly("READ id=1 item=tea", "READ id=2 item=null");
            source.execute(
                    "UPDATE " + table + " SET item = 'rice' WHERE id = 2",
                    "INSERT INTO " + table + " VALUES (3, 'salt')");

            assertThat(java.start(command).awaitStdout("id=3").sigterm().lines())
                    .containsExactly("UPDATE id=2 item=rice", "INSERT id=3 item=salt");
            source.execute("INSERT INTO " + table + " VALUES (4, 'oil')");
            assertThat(java.start(command).awaitStdout("id=4").sigterm().lines())
                    .containsExactly("INSERT id=4 item=oil");
        }
    }

    @Test
    void theManualListsAllThatTheLibraryBrings() throws IOException {
        String section = Files.readString(Path.of("../docs/embedded.md")).split("## On the class path")[1];
        List<String> listed = section.lines()
                .filter(line -> line.startsWith("|"))
                .flatMap(line -> Pattern.compile("`([\\w-]+)`").matcher(line).results())
                .map(found -> found.group(1))
                .toList();

        assertThat(Stream.of(built.resolve("lib").toFile().list())
                        .map(jar -> jar.replaceFirst("-\\d.*", ""))
                        .filter(jar -> !jar.equals("slf4j-simple")))
                .containsExactlyInAnyOrderElementsOf(listed)
                .noneMatch(jar -> jar.matches(".*(tapestry|jetty|kafka|logback|log4j|zookeeper|netty).*"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"duckula-dev-plugin", "duckula-dev-client", "duckula-dev-testkit", "duckula-embedded"})
    void eachLibraryHasItsSourcesItsJavadocAndAPomWithoutAParent(String library) throws IOException {
        File[] versions = ExampleBuild.INSTALLED.resolve(library).toFile().listFiles(File::isDirectory);
        String files = versions[0] + "/" + library + "-" + versions[0].getName();

        assertThat(Path.of(files + "-sources.jar")).isNotEmptyFile();
        assertThat(Path.of(files + "-javadoc.jar")).isNotEmptyFile();
        String pom = Files.readString(Path.of(files + ".pom"));
        assertThat(pom).contains("<license>", "<description>").doesNotContain("<parent>", "${", "<scope>test");
        try (FileSystem jar = FileSystems.newFileSystem(Path.of(files + ".jar"))) {
            assertThat(jar.getPath("META-INF/maven/io.duckula", library, "pom.xml"))
                    .hasContent(pom);
        }
    }
}
