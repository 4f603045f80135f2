package io.duckula.serializer.json;

import io.duckula.plugin.Options;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.serializer.Serializer;

/** Registers the format {@code json}. */
public final class JsonPlugin extends JsonFormat {
    public JsonPlugin() {
        super("json");
    }

    @Override
    public Serializer create(Options options, PluginContext context) {
        return new JsonSerializer();
    }

    @Override
    public boolean carriesDdl() {
        return true;
    }
}
