package io.duckula.serializer.protobuf3;

import io.duckula.plugin.Options;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.serializer.Serializer;
import io.duckula.plugin.serializer.SerializerPlugin;
import java.time.Clock;

/** Registers the format {@code protobuf3-keys}. */
public final class KeysOnlyPlugin implements SerializerPlugin {
    @Override
    public String name() {
        return "protobuf3-keys";
    }

    @Override
    public int apiVersion() {
        return API_VERSION;
    }

    @Override
    public Serializer create(Options options, PluginContext context) {
        return new KeysOnlySerializer(Clock.systemUTC());
    }
}
