package io.duckula.plugin.serializer;

import io.duckula.plugin.Options;
import io.duckula.plugin.Plugin;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.change.Operation;

/** A message format, in both directions. */
public interface SerializerPlugin extends Plugin {
    /** A serializer for one thread of one job. */
    Serializer create(Options options, PluginContext context);

    /** Whether the format has a form for {@link Operation#DDL}. If not, its serializers are never given one. */
    default boolean carriesDdl() {
        return false;
    }

    /** Whether message values are UTF-8 text, which can be printed as it is. */
    default boolean isText() {
        return false;
    }
}
