package io.duckula.scheduler.launch.ssh;

import io.duckula.common.Installation;
import io.duckula.common.plugin.PluginLocation;
import io.duckula.common.spec.PluginSpec;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.text.Sha256;
import io.duckula.common.text.UserInput;
import io.duckula.plugin.FatalException;
import io.duckula.scheduler.launch.LaunchCodes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The files that a server should have: a distribution, with the user's plugins in a further folder of it. */
final class Release {
    /** The folder of settings may also hold the console's passwords and keys, which no job needs. */
    private static final Pattern JOB_SETTINGS =
            Pattern.compile("(?!duckula-ops\\.properties$)[^./][^/]*\\.(properties|xml)");

    private final SortedMap<String, Content> files = new TreeMap<>();
    private final List<String> warnings = new ArrayList<>();

    /** A file on this machine, and its SHA-256. */
    record Content(Path source, String checksum, long bytes) {}

    private Release(Installation installation, SpecStore specs, boolean builtIn) {
        for (PluginLocation place : PluginLocation.all(installation.plugins(), specs.readable(PluginSpec.class))) {
            if (!Files.exists(place.path())) {
                warnings.add(
                        "Left out the plugin " + place.name() + ", because this machine lacks " + place.path() + ".");
            } else if (place.isOtherBuild()) {
                warnings.add("Left out the plugin " + place.name()
                        + ", because this machine has another build than its spec names.");
            } else if (place.source() != PluginLocation.Source.BUILT_IN) {
                add(place.path(), "user-plugins/" + place.copyName());
            } else if (builtIn) {
                add(place.path(), "plugins/" + place.copyName());
            }
        }
    }

    /** Returns everything that a job needs, except Java. */
    static Release whole(Installation installation, SpecStore specs) {
        Path home = installation.home();
        if (!Files.isRegularFile(home.resolve("bin/duckula"))) {
            throw new FatalException(
                    LaunchCodes.DISTRIBUTION,
                    "There is no distribution to upload in " + home + ".",
                    "Set DUCKULA_HOME to the folder that holds bin/duckula.");
        }
        Release release = new Release(installation, specs, true).withSettings(installation);
        release.add(home.resolve("bin"), "bin");
        release.add(home.resolve("lib"), "lib");
        return release;
    }

    /** Returns what an image lacks: the settings and the user's plugins. */
    static Release additions(Installation installation, SpecStore specs) {
        return plugins(installation, specs).withSettings(installation);
    }

    /** Returns only the user's plugins. */
    static Release plugins(Installation installation, SpecStore specs) {
        return new Release(installation, specs, false);
    }

    private Release withSettings(Installation installation) {
        addFolder(installation.conf(), "conf", JOB_SETTINGS.asMatchPredicate());
        return this;
    }

    /** Returns the checksum of each path. */
    Map<String, String> checksums() {
        return files.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, file -> file.getValue().checksum()));
    }

    /** The checksums that a server has once each of these plugins has replaced its own of that name; empty if none changes. */
    Optional<Map<String, String>> laidOver(Map<String, String> present) {
        Set<String> replaced = files.keySet().stream().map(Release::pluginOf).collect(Collectors.toSet());
        Map<String, String> after = new HashMap<>(present);
        after.keySet().removeIf(path -> replaced.contains(pluginOf(path)));
        after.putAll(checksums());
        return after.equals(present) ? Optional.empty() : Optional.of(after);
    }

    private static String pluginOf(String path) {
        return path.replaceFirst("(?s)^([^/]+/[^/]+)/.*", "$1");
    }

    /** Returns the files, keyed by their paths in the release. */
    SortedMap<String, Content> files() {
        return Collections.unmodifiableSortedMap(files);
    }

    List<String> warnings() {
        return List.copyOf(warnings);
    }

    private void add(Path source, String path) {
        if (Files.isRegularFile(source)) {
            addFile(source, path);
        } else {
            addFolder(source, path, name -> true);
        }
    }

    private void addFolder(Path folder, String path, Predicate<String> wanted) {
        if (!Files.isDirectory(folder)) {
            return;
        }
        try (Stream<Path> paths = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            paths.filter(Files::isRegularFile)
                    .filter(file -> wanted.test(folder.relativize(file).toString()))
                    .forEach(file -> addFile(file, path + "/" + folder.relativize(file)));
        } catch (IOException | UncheckedIOException e) {
            throw unreadable(folder, e);
        }
    }

    private void addFile(Path file, String path) {
        // sha256sum would print such a name in an escaped form.
        if (path.chars().anyMatch(character -> character == '\\' || Character.isISOControl(character))) {
            throw new FatalException(
                    LaunchCodes.DISTRIBUTION,
                    "The name of " + UserInput.quote(file.toString()) + " has a backslash or a control character.",
                    "Rename the file.");
        }
        try {
            files.put(path, new Content(file, Sha256.hex(file), Files.size(file)));
        } catch (IOException e) {
            throw unreadable(file, e);
        }
    }

    private static FatalException unreadable(Path path, Exception cause) {
        return new FatalException(
                LaunchCodes.DISTRIBUTION,
                "Cannot read " + path + " for the upload: " + cause + ".",
                "Let this user read it.",
                cause);
    }
}
