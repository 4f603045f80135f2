package io.duckula.serializer.protobuf2;

import io.duckula.format.FormatPlugin;
import io.duckula.format.protobuf.EventSerializer;
import io.duckula.plugin.Options;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.serializer.Serializer;

/** Registers the format {@code protobuf2}. */
public final class Protobuf2Plugin extends FormatPlugin {
    public Protobuf2Plugin() {
        super("protobuf2");
    }

    @Override
    public Serializer create(Options options, PluginContext context) {
        return EventSerializer.protobuf2();
    }
}
