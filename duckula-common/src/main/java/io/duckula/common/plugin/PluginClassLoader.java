package io.duckula.common.plugin;

import io.duckula.plugin.Plugin;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Loads one plugin from its own jars. It shares the JDK, the SPI and SLF4J with the host and sees nothing else of it, so
 * a plugin may bring any version of any library.
 */
final class PluginClassLoader extends URLClassLoader {
    private static final List<String> SHARED_PREFIXES = List.of("io.duckula.plugin.", "org.slf4j.");

    static {
        registerAsParallelCapable();
    }

    private PluginClassLoader(String name, URL[] jars) {
        super(name, jars, getPlatformClassLoader());
    }

    /** A loader for one jar, or for a folder with jars at its top and in {@code lib}. */
    static PluginClassLoader open(Path location) throws IOException {
        List<URL> urls = new ArrayList<>();
        for (Path jar : jarsOf(location)) {
            requireReadable(jar);
            urls.add(jar.toUri().toURL());
        }
        return new PluginClassLoader("plugin " + location.getFileName(), urls.toArray(URL[]::new));
    }

    static List<Path> jarsOf(Path location) throws IOException {
        if (!Files.isDirectory(location)) {
            return List.of(location);
        }
        List<Path> jars = new ArrayList<>(list(location, PluginClassLoader::isJar));
        jars.addAll(list(location.resolve("lib"), PluginClassLoader::isJar));
        return jars;
    }

    /** The jars and sub-folders of a folder of plugins, by name. */
    static List<Path> locationsIn(Path folder) throws IOException {
        return list(folder, entry -> isJar(entry) || Files.isDirectory(entry));
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (SHARED_PREFIXES.stream().noneMatch(name::startsWith)) {
            return super.loadClass(name, resolve);
        }
        try {
            return Plugin.class.getClassLoader().loadClass(name);
        } catch (ClassNotFoundException notTheHosts) {
            // Such as org.slf4j.bridge, or a plugin that chose a package below the SPI's.
            return super.loadClass(name, resolve);
        }
    }

    /** The JDK caches open jars by their path, and would serve the files of a build that has been replaced. */
    @Override
    public @Nullable InputStream getResourceAsStream(String name) {
        URL url = getResource(name);
        if (url == null) {
            return null;
        }
        try {
            URLConnection connection = url.openConnection();
            connection.setUseCaches(false);
            return connection.getInputStream();
        } catch (IOException unreadable) {
            return null;
        }
    }

    /** URLClassLoader passes over a damaged jar in silence, which would surface later as a missing class. */
    private static void requireReadable(Path jar) throws IOException {
        try {
            new JarFile(jar.toFile()).close();
        } catch (IOException e) {
            throw new IOException(jar.getFileName() + " is not a readable jar: " + e.getMessage(), e);
        }
    }

    private static boolean isJar(Path file) {
        return file.toString().endsWith(".jar") && !Files.isDirectory(file);
    }

    private static List<Path> list(Path folder, Predicate<Path> wanted) throws IOException {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.filter(entry -> !entry.getFileName().toString().startsWith("."))
                    .filter(wanted)
                    .sorted()
                    .toList();
        }
    }
}
