package io.duckula.serializer.json;

import io.duckula.plugin.Options;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.serializer.Serializer;

/** Registers the format {@code plain-json}. */
public final class PlainJsonPlugin extends JsonFormat {
    public PlainJsonPlugin() {
        super("plain-json");
    }

    @Override
    public Serializer create(Options options, PluginContext context) {
        return new PlainJsonSerializer();
    }
}
