package io.duckula.serializer.json;

import io.duckula.plugin.Options;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.serializer.Serializer;
import io.duckula.plugin.serializer.SerializerPlugin;

/** Registers the format {@code json}. */
public final class JsonPlugin implements SerializerPlugin {
    @Override
    public String name() {
        return "json";
    }

    @Override
    public int apiVersion() {
        return API_VERSION;
    }

    @Override
    public Serializer create(Options options, PluginContext context) {
        return new JsonSerializer();
    }

    @Override
    public boolean carriesDdl() {
        return true;
    }

    @Override
    public boolean isText() {
        return true;
    }
}
