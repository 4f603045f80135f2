package io.duckula.serializer.protobuf3;

import io.duckula.format.FormatPlugin;
import io.duckula.format.protobuf.EventSerializer;
import io.duckula.plugin.Options;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.serializer.Serializer;

/** Registers the format {@code protobuf3}. */
public final class Protobuf3Plugin extends FormatPlugin {
    public Protobuf3Plugin() {
        super("protobuf3");
    }

    @Override
    public Serializer create(Options options, PluginContext context) {
        return EventSerializer.protobuf3();
    }
}
