package io.duckula.e2e;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;

/** Builds a copy of an example outside the checkout, as someone would who has only installed the libraries from a clone. */
public final class ExampleBuild {
    static final Path EXAMPLES = Path.of("../docs/examples");

    /** What the documented command has installed. The tests of one build share it. */
    static final Path INSTALLED = Path.of("target/libraries").toAbsolutePath();

    private ExampleBuild() {}

    /** Returns the example's folder {@code target}. */
    public static Path run(String example, Path folder) throws IOException, URISyntaxException {
        Path project = copy(EXAMPLES.resolve(example), folder.resolve("example"));
        Path repository = folder.resolve("repository");
        try {
            linkOtherGroups(repository);
            synchronized (ExampleBuild.class) {
                try (FileChannel shared = FileChannel.open(
                                Path.of(INSTALLED + ".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                        FileLock unused = shared.lock()) {
                    if (isInstalled()) {
                        copy(INSTALLED, repository.resolve("io/duckula"));
                    } else {
                        install(folder.resolve("clone"), repository);
                    }
                }
            }
            maven(project, Path.of("mvn"), repository, "-B", "package");
        } finally {
            // JUnit would warn of each link that it removes.
            try (Stream<Path> entries = Files.walk(repository, 2)) {
                for (Path link : entries.filter(Files::isSymbolicLink).toList()) {
                    Files.delete(link);
                }
            }
        }
        return project.resolve("target");
    }

    private static boolean isInstalled() {
        return INSTALLED.toFile().lastModified()
                > Duckula.HOME.resolve("lib").toFile().lastModified();
    }

    /** The parent is left out afterwards, since nothing may need it. */
    private static void install(Path clone, Path repository) throws IOException {
        copy(Path.of(".."), clone);
        maven(clone, clone.resolve("install-libraries"), repository);
        FileUtils.deleteDirectory(repository.resolve("io/duckula/duckula").toFile());
        FileUtils.deleteDirectory(INSTALLED.toFile());
        copy(repository.resolve("io/duckula"), INSTALLED);
    }

    private static void maven(Path project, Path command, Path repository, String... arguments) {
        try (Duckula maven = new Duckula(project)) {
            Duckula.Result result = maven.launcher(command)
                    .env("MAVEN_OPTS", System.getenv().getOrDefault("MAVEN_OPTS", "") + " -XX:TieredStopAtLevel=1")
                    .patience(Duration.ofMinutes(10))
                    .run(Stream.concat(Stream.of("-q", "-Dmaven.repo.local=" + repository), Stream.of(arguments))
                            .toArray(String[]::new));
            if (result.exitCode() != 0) {
                throw new AssertionError(project + " does not build:\n" + result.stdout() + result.stderr());
            }
        }
    }

    private static Path copy(Path from, Path to) throws IOException {
        FileUtils.copyDirectory(
                from.toFile(),
                to.toFile(),
                file -> !Set.of("target", ".git", "test").contains(file.getName()),
                false,
                StandardCopyOption.COPY_ATTRIBUTES);
        return to;
    }

    /** All other groups are links into the user's repository, which spares downloads and keeps our build out of it. */
    private static void linkOtherGroups(Path repository) throws IOException, URISyntaxException {
        Path junit = Path.of(
                Test.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        // The jar lies in org/junit/jupiter/ARTIFACT/VERSION.
        Path users = junit.resolve("../../../../../..").normalize();
        linkAllBut("io", users, repository);
        linkAllBut("duckula", users.resolve("io"), repository.resolve("io"));
    }

    private static void linkAllBut(String name, Path from, Path into) throws IOException {
        Files.createDirectories(into);
        try (Stream<Path> entries = Files.list(from)) {
            for (Path entry : entries.filter(each -> !each.endsWith(name)).toList()) {
                Files.createSymbolicLink(into.resolve(entry.getFileName()), entry);
            }
        }
    }
}
