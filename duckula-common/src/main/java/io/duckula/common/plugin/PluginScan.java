package io.duckula.common.plugin;

import static java.util.Objects.requireNonNull;

import io.duckula.plugin.Plugin;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;

/**
 * What a search for plugins turned up.
 *
 * @param faults one sentence for each plugin that could not be loaded, and whose name is therefore unknown
 */
record PluginScan(List<Found> found, List<String> faults) {
    private static final String SERVICES_FILE = "META-INF/services/" + Plugin.class.getName();

    /** A plugin, what it says about itself, and where it came from. */
    record Found(Plugin plugin, String name, int apiVersion, String origin) {
        static Found of(Plugin plugin, String origin) {
            return new Found(
                    plugin, requireNonNull(plugin.name(), "name() returned null"), plugin.apiVersion(), origin);
        }
    }

    static PluginScan of(List<Path> folders) {
        PluginScan scan = new PluginScan(new ArrayList<>(), new ArrayList<>());
        // The data folder may be the home folder.
        for (Path folder : new LinkedHashSet<>(folders)) {
            try {
                PluginClassLoader.locationsIn(folder).forEach(scan::add);
            } catch (IOException | UncheckedIOException e) {
                scan.faults.add("The plugin folder " + folder + " cannot be read: " + e + ".");
            }
        }
        return new PluginScan(List.copyOf(scan.found), List.copyOf(scan.faults));
    }

    private void add(Path location) {
        Thread thread = Thread.currentThread();
        ClassLoader previous = thread.getContextClassLoader();
        try {
            PluginClassLoader loader = PluginClassLoader.open(location);
            thread.setContextClassLoader(loader);
            int before = found.size();
            for (Plugin plugin : ServiceLoader.load(Plugin.class, loader)) {
                found.add(Found.of(ContextLoaderProxy.wrap(Plugin.class, plugin, loader), location.toString()));
            }
            if (found.size() == before) {
                addFault(location, "no jar in it names a class in " + SERVICES_FILE);
                loader.close();
            }
        } catch (IOException e) {
            addFault(location, String.valueOf(e.getMessage()));
        } catch (ServiceConfigurationError | LinkageError | RuntimeException e) {
            addFault(location, describe(e));
        } finally {
            thread.setContextClassLoader(previous);
        }
    }

    private void addFault(Path location, String reason) {
        faults.add("The plugin " + location + " cannot be loaded: " + reason + ".");
    }

    private static String describe(Throwable failure) {
        String text = failure instanceof ServiceConfigurationError ? failure.getMessage() : failure.toString();
        Throwable cause = failure.getCause();
        return cause == null ? String.valueOf(text) : text + " (" + cause + ")";
    }
}
