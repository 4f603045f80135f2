package io.duckula.e2e;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Builds a copy of the example plugin with its own pom, as someone who has installed only the SPI would. */
final class ExampleBuild {
    static final Path SOURCES = Path.of("../docs/examples/mongodb-plugin");

    private static final String SPI = "duckula-dev-plugin";

    private ExampleBuild() {}

    /** Returns the plugin's folder. */
    static Path run(Path folder) throws IOException, URISyntaxException {
        Path project = folder.resolve("example");
        try (Stream<Path> files = Files.walk(SOURCES)) {
            for (Path file : files.map(SOURCES::relativize).toList()) {
                if (!file.startsWith("target")) {
                    Files.copy(SOURCES.resolve(file), project.resolve(file));
                }
            }
        }
        Path repository = repository(folder.resolve("repository"));
        try (Duckula maven = new Duckula(project)) {
            Duckula.Result result = maven.launcher(Path.of("mvn"))
                    .env("MAVEN_OPTS", System.getenv().getOrDefault("MAVEN_OPTS", "") + " -XX:TieredStopAtLevel=1")
                    .run("-B", "-q", "-Dmaven.repo.local=" + repository, "package");
            if (result.exitCode() != 0) {
                throw new AssertionError("The example does not build:\n" + result.stdout() + result.stderr());
            }
        } finally {
            // JUnit would warn of each link that it removes.
            try (Stream<Path> entries = Files.walk(repository, 2)) {
                for (Path link : entries.filter(Files::isSymbolicLink).toList()) {
                    Files.delete(link);
                }
            }
        }
        return project.resolve("target/plugin");
    }

    /**
     * A local repository that holds the SPI and nothing else of ours. All other groups are links into the user's, which
     * spares downloads and keeps our snapshot out of it.
     */
    private static Path repository(Path repository) throws IOException, URISyntaxException {
        Path junit = Path.of(
                Test.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        // The jar lies in org/junit/jupiter/ARTIFACT/VERSION.
        Path users = junit.resolve("../../../../../..").normalize();
        linkAllBut("io", users, repository);
        linkAllBut("duckula", users.resolve("io"), repository.resolve("io"));

        Path jar = list(Duckula.HOME.resolve("lib")).stream()
                .filter(file -> file.getFileName().toString().startsWith(SPI))
                .findFirst()
                .orElseThrow();
        String version = jar.getFileName().toString().replace(SPI + "-", "").replace(".jar", "");
        install(repository, SPI, version, ".jar", jar);
        install(repository, SPI, version, ".pom", Path.of("..", SPI, "pom.xml"));
        install(repository, "duckula", version, ".pom", Path.of("../pom.xml"));
        return repository;
    }

    private static void linkAllBut(String name, Path from, Path into) throws IOException {
        Files.createDirectories(into);
        for (Path entry : list(from)) {
            if (!entry.endsWith(name)) {
                Files.createSymbolicLink(into.resolve(entry.getFileName()), entry);
            }
        }
    }

    private static void install(Path repository, String artifact, String version, String ending, Path file)
            throws IOException {
        Path folder = Files.createDirectories(repository.resolve(Path.of("io/duckula", artifact, version)));
        Files.copy(file, folder.resolve(artifact + "-" + version + ending));
    }

    private static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.toList();
        }
    }
}
