package io.duckula.serializer.protobuf3;

import io.duckula.format.FormatPlugin;
import io.duckula.plugin.Options;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.serializer.Serializer;
import java.time.Clock;

/** Registers the format {@code protobuf3-keys}. */
public final class KeysOnlyPlugin extends FormatPlugin {
    public KeysOnlyPlugin() {
        super("protobuf3-keys");
    }

    @Override
    public Serializer create(Options options, PluginContext context) {
        return new KeysOnlySerializer(Clock.systemUTC());
    }
}
