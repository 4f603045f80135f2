package io.duckula.common.plugin;

import io.duckula.common.spec.PluginSpec;
import io.duckula.common.text.Sha256;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A jar or folder that should hold plugins. Finding places loads no class.
 *
 * @param name the id of its spec if it is registered, else the name of its file
 * @param path absent only for one that is registered
 * @param build as in its spec
 */
public record PluginLocation(
        String name, Path path, Source source, @Nullable String build) {
    private static final int BUILD_BYTES = 8;

    /** How a plugin came to be there. */
    public enum Source {
        BUILT_IN,
        DROPPED_IN,
        REGISTERED
    }

    /**
     * Every place once: those of the specs, then whatever else the folders hold.
     *
     * @param folders the user's comes last. It may hold a copy of a registered plugin, named {@link #copyName}, which
     *     counts only where the spec's own path is absent
     */
    public static List<PluginLocation> all(List<Path> folders, List<PluginSpec> specs) {
        List<PluginLocation> places = new ArrayList<>();
        Set<Path> taken = new HashSet<>();
        Path own = folders.get(folders.size() - 1);
        for (PluginSpec spec : specs) {
            // A relative path starts in the data folder, so that it means the same on every machine.
            Path declared = own.resolveSibling(spec.path()).normalize();
            List<Path> candidates = List.of(declared, own.resolve(spec.id()), own.resolve(spec.id() + ".jar"));
            Path found = candidates.stream().filter(Files::exists).findFirst().orElse(declared);
            candidates.forEach(candidate -> taken.add(identity(candidate)));
            places.add(new PluginLocation(spec.id(), found, Source.REGISTERED, spec.build()));
        }
        for (Path folder : folders) {
            Source source = folder.equals(folders.get(0)) && folders.size() > 1 ? Source.BUILT_IN : Source.DROPPED_IN;
            entries(folder)
                    .filter(path -> taken.add(identity(path)))
                    .forEach(path ->
                            places.add(new PluginLocation(path.getFileName().toString(), path, source, null)));
        }
        return List.copyOf(places);
    }

    /** The files that its plugins are loaded from. */
    public List<Path> jars() throws IOException {
        return PluginClassLoader.jarsOf(path);
    }

    /** Whether its jars are not those that its spec names. */
    public boolean isOtherBuild() {
        return build != null && !build.equals(buildOf(path));
    }

    /** The checksum of the jars in a place, whatever their names; empty if they cannot be read. */
    public static String buildOf(Path place) {
        try {
            List<String> checksums = new ArrayList<>();
            for (Path jar : PluginClassLoader.jarsOf(place)) {
                checksums.add(Sha256.hex(jar));
            }
            return Sha256.hex(checksums.stream().sorted().toList().toString(), BUILD_BYTES);
        } catch (IOException reportedByLoadingIt) {
            return "";
        }
    }

    /** The name that a copy must have in the plugins folder of another machine. */
    public String copyName() {
        return source == Source.REGISTERED && !Files.isDirectory(path) ? name + ".jar" : name;
    }

    private static Stream<Path> entries(Path folder) {
        try {
            return PluginClassLoader.locationsIn(folder).stream();
        } catch (IOException | UncheckedIOException e) {
            // Loading it fails in the same way, which reports it and spares the other folders.
            return Stream.of(folder);
        }
    }

    /** One file may be reached by several paths: through a link, or because the data folder is the home folder. */
    private static Path identity(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException absent) {
            return path;
        }
    }
}
