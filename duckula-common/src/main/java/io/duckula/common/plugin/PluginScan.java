package io.duckula.common.plugin;

import static java.util.Objects.requireNonNull;

import io.duckula.plugin.Plugin;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What loading one jar or folder turned up.
 *
 * @param fault a sentence on why loading broke off, after which the names of any further plugins are unknown
 */
record PluginScan(List<Found> found, @Nullable String fault) {
    private static final String SERVICES_FILE = "META-INF/services/" + Plugin.class.getName();

    /** A plugin in one of its roles, what it says about itself, and where it came from. */
    record Found(Plugin plugin, PluginName name, int apiVersion, String origin) {
        static List<Found> of(Plugin plugin, String origin) {
            String name = requireNonNull(plugin.name(), "name() returned null");
            return Stream.of(PluginName.Role.values())
                    .filter(role -> role.isPlayedBy(plugin))
                    .map(role -> new Found(plugin, new PluginName(role, name), plugin.apiVersion(), origin))
                    .toList();
        }
    }

    static PluginScan of(Path location) {
        List<Found> found = new ArrayList<>();
        String reason = load(location, found);
        return new PluginScan(
                List.copyOf(found),
                reason == null ? null : "The plugin " + location + " cannot be loaded: " + reason + ".");
    }

    /** Returns why it failed, if it did. */
    private static @Nullable String load(Path location, List<Found> found) {
        Thread thread = Thread.currentThread();
        ClassLoader previous = thread.getContextClassLoader();
        try {
            PluginClassLoader loader = PluginClassLoader.open(location);
            thread.setContextClassLoader(loader);
            for (Plugin plugin : ServiceLoader.load(Plugin.class, loader)) {
                found.addAll(Found.of(ContextLoaderProxy.wrap(Plugin.class, plugin, loader), location.toString()));
            }
            if (found.isEmpty()) {
                loader.close();
                return "no jar in it names a class in " + SERVICES_FILE
                        + " that is a receiver, a serializer or a business plugin";
            }
            return null;
        } catch (IOException e) {
            return e instanceof FileSystemException ? e.toString() : String.valueOf(e.getMessage());
        } catch (ServiceConfigurationError | LinkageError | RuntimeException e) {
            return describe(e);
        } finally {
            thread.setContextClassLoader(previous);
        }
    }

    private static String describe(Throwable failure) {
        String text = failure instanceof ServiceConfigurationError ? failure.getMessage() : failure.toString();
        Throwable cause = failure.getCause();
        return cause == null ? String.valueOf(text) : text + " (" + cause + ")";
    }
}
