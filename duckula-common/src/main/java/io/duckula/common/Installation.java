package io.duckula.common;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The folders of one installation. None of them need exist: whoever writes a file creates its folder.
 *
 * @param home the unpacked distribution, which is only read
 * @param data where every file is written; it outlives a rebuild or an upgrade of the distribution
 */
public record Installation(Path home, Path data) {
    public Installation {
        home = home.toAbsolutePath().normalize();
        data = data.toAbsolutePath().normalize();
    }

    /** The installation that this process's environment names. */
    public static Installation fromEnvironment() {
        return fromEnvironment(System.getenv());
    }

    /**
     * Reads {@code DUCKULA_HOME}, which bin/duckula sets and which is otherwise the working directory, and
     * {@code DUCKULA_DATA}, by default {@code ~/.duckula}. An empty variable counts as unset.
     */
    public static Installation fromEnvironment(Map<String, String> environment) {
        // HOME comes first because the JVM knows no home for a user without a passwd entry, as in many containers.
        Path userHome = path(environment, "HOME").orElseGet(() -> Path.of(System.getProperty("user.home")));
        return new Installation(
                path(environment, "DUCKULA_HOME").orElse(Path.of("")),
                path(environment, "DUCKULA_DATA").orElse(userHome.resolve(".duckula")));
    }

    /** The folder of settings: {@code conf} under the data folder if the user made one, else the distribution's. */
    public Path conf() {
        Path own = data.resolve("conf");
        return Files.isDirectory(own) ? own : home.resolve("conf");
    }

    /** The folders that hold plugins: the built-in ones, then the user's. */
    public List<Path> plugins() {
        return List.of(home.resolve("plugins"), data.resolve("plugins"));
    }

    private static Optional<Path> path(Map<String, String> environment, String variable) {
        return Optional.ofNullable(environment.get(variable))
                .filter(value -> !value.isEmpty())
                .map(Path::of);
    }
}
