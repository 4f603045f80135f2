package io.duckula.released;

import io.duckula.common.plugin.Plugins;
import io.duckula.plugin.Plugin;
import java.util.List;
import java.util.ServiceLoader;

/** The plugins that ship, from the class path of the tests. */
final class BuiltIn {
    static final List<Plugin> ALL = ServiceLoader.load(Plugin.class).stream()
            .map(ServiceLoader.Provider::get)
            .toList();
    static final Plugins PLUGINS = Plugins.of(ALL.toArray(Plugin[]::new));

    private BuiltIn() {}

    static <P extends Plugin> List<P> all(Class<P> kind) {
        return ALL.stream().filter(kind::isInstance).map(kind::cast).toList();
    }
}
