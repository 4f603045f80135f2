package io.duckula.common;

import io.duckula.common.text.UserInput;
import io.duckula.plugin.InvalidInputException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The folders of one installation. None of them need exist: whoever writes a file creates its folder.
 *
 * @param home the unpacked distribution, which is only read
 * @param data where every file is written; it outlives a rebuild or an upgrade of the distribution
 * @param profile the chosen environment, such as {@code prod}, which has a folder of settings of its own
 */
public record Installation(Path home, Path data, @Nullable String profile) {
    public Installation {
        home = home.toAbsolutePath().normalize();
        data = data.toAbsolutePath().normalize();
    }

    public Installation(Path home, Path data) {
        this(home, data, null);
    }

    /** The installation that this process's environment names. */
    public static Installation fromEnvironment() {
        return fromEnvironment(System.getenv());
    }

    /**
     * Reads {@code DUCKULA_HOME}, which bin/duckula sets and which is otherwise the working directory, and
     * {@code DUCKULA_DATA}, by default {@code ~/.duckula}, and {@code DUCKULA_ENV}. An empty variable counts as unset.
     */
    public static Installation fromEnvironment(Map<String, String> environment) {
        // HOME comes first because the JVM knows no home for a user without a passwd entry, as in many containers.
        Path userHome = path(environment, "HOME").orElseGet(() -> Path.of(System.getProperty("user.home")));
        String profile = UserInput.trim(environment.getOrDefault("DUCKULA_ENV", ""));
        return new Installation(
                path(environment, "DUCKULA_HOME").orElse(Path.of("")),
                path(environment, "DUCKULA_DATA").orElse(userHome.resolve(".duckula")),
                profile.isEmpty() ? null : profile);
    }

    /**
     * The folder of settings: {@code conf} under the data folder if the user made one, else the distribution's; and in
     * it the profile's folder, if one was chosen. A profile inherits nothing, so it never reaches another's servers.
     *
     * @throws InvalidInputException if the profile has no folder
     */
    public Path conf() {
        Path own = data.resolve("conf");
        Path conf = Files.isDirectory(own) ? own : home.resolve("conf");
        if (profile == null) {
            return conf;
        }
        if (!profile.matches("\\w[\\w.-]*") || !Files.isDirectory(conf.resolve(profile))) {
            throw new InvalidInputException(
                    "DUCKULA_ENV is " + UserInput.quote(profile) + ", but " + conf + " has no folder of that name.",
                    "Make that folder in " + own + " and put the environment's settings in it, or unset DUCKULA_ENV.");
        }
        return conf.resolve(profile);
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
