package io.duckula.formats;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.plugin.Options;
import io.duckula.plugin.Plugin;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.serializer.Message;
import io.duckula.plugin.serializer.Serializer;
import io.duckula.plugin.serializer.SerializerPlugin;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;

/** The serializers that ship, found as the host finds them. */
final class BuiltInFormats {
    private static final PluginContext CONTEXT = (PluginContext) Proxy.newProxyInstance(
            PluginContext.class.getClassLoader(),
            new Class<?>[] {PluginContext.class},
            (proxy, method, arguments) -> "task/job");
    private static final List<SerializerPlugin> PLUGINS = ServiceLoader.load(Plugin.class).stream()
            .filter(provider -> SerializerPlugin.class.isAssignableFrom(provider.type()))
            .map(provider -> (SerializerPlugin) provider.get())
            .toList();

    private BuiltInFormats() {}

    static Serializer create(String name, Map<String, String> options) {
        return PLUGINS.stream()
                .filter(plugin -> plugin.name().equals(name))
                .findFirst()
                .orElseThrow()
                .create(Options.of(options), CONTEXT);
    }

    static Message write(Serializer serializer, Change change) {
        List<Message> messages = new ArrayList<>();
        serializer.write(change, messages::add);
        assertThat(messages).hasSize(1);
        return messages.get(0);
    }
}
