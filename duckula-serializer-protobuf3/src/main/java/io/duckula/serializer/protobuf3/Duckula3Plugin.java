package io.duckula.serializer.protobuf3;

import io.duckula.format.FormatPlugin;
import io.duckula.plugin.Options;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.serializer.Serializer;

/** Registers the format {@code duckula3}. */
public final class Duckula3Plugin extends FormatPlugin {
    public Duckula3Plugin() {
        super("duckula3");
    }

    @Override
    public Serializer create(Options options, PluginContext context) {
        return new Duckula3Serializer();
    }
}
