package io.duckula.common.plugin;

import io.duckula.plugin.Plugin;
import io.duckula.plugin.business.BusinessPlugin;
import io.duckula.plugin.receiver.ReceiverPlugin;
import io.duckula.plugin.serializer.SerializerPlugin;

/** What a spec asks for, and a jar provides. Plugins of different roles may share a name. */
public record PluginName(Role role, String name) {
    /** The kinds of plugin. */
    public enum Role {
        RECEIVER(ReceiverPlugin.class, "receiver"),
        SERIALIZER(SerializerPlugin.class, "serializer"),
        BUSINESS(BusinessPlugin.class, "business plugin");

        private final Class<? extends Plugin> type;
        private final String label;

        Role(Class<? extends Plugin> type, String label) {
            this.type = type;
            this.label = label;
        }

        boolean isPlayedBy(Plugin plugin) {
            return type.isInstance(plugin);
        }

        public String label() {
            return label;
        }
    }

    /** Such as {@code receiver 'kafka'}. */
    @Override
    public String toString() {
        return role.label() + " '" + name + "'";
    }
}
