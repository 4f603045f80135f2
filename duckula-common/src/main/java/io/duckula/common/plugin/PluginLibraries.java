package io.duckula.common.plugin;

import io.duckula.plugin.Plugin;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/** Finds a library that a plugin lacks, which loading it would show only once a job first uses that. */
public final class PluginLibraries {
    private PluginLibraries() {}

    /**
     * Links each class in and below the packages of the plugins in a place, and returns the name of a class that one of them needs
     * and cannot find. Libraries are not judged, since many name optional ones.
     */
    public static Optional<String> missingIn(Path place) throws IOException {
        List<String> folders = new ArrayList<>();
        try (PluginClassLoader loader = PluginClassLoader.open(place)) {
            ServiceLoader.load(Plugin.class, loader).stream()
                    .forEach(
                            plugin -> folders.add(plugin.type().getPackageName().replace('.', '/')));
            for (Path jar : PluginClassLoader.jarsOf(place)) {
                try (JarFile file = new JarFile(jar.toFile())) {
                    for (JarEntry entry : Collections.list(file.entries())) {
                        if (entry.getName().endsWith(".class")
                                && folders.stream()
                                        .anyMatch(folder -> entry.getName().startsWith(folder + "/"))) {
                            Class<?> type = Class.forName(
                                    entry.getName()
                                            .replaceFirst("\\.class$", "")
                                            .replace('/', '.'),
                                    false,
                                    loader);
                            Stream.of(
                                            type.getDeclaredFields(),
                                            type.getDeclaredConstructors(),
                                            type.getDeclaredMethods())
                                    .forEach(Objects::requireNonNull);
                        }
                    }
                }
            }
            return Optional.empty();
        } catch (ClassNotFoundException | NoClassDefFoundError missing) {
            return Optional.of(String.valueOf(missing.getMessage()).replace('/', '.'));
        }
    }
}
