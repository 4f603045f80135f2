package io.duckula.serializer.protobuf3;

import io.duckula.format.FormatPlugin;
import io.duckula.plugin.Options;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.change.Location;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.serializer.Serializer;
import java.time.Clock;
import java.util.List;

/** Registers the format {@code protobuf3-keys}. */
public final class KeysOnlyPlugin extends FormatPlugin {
    public KeysOnlyPlugin() {
        super("protobuf3-keys");
    }

    @Override
    public Serializer create(Options options, PluginContext context) {
        return new KeysOnlySerializer(Clock.systemUTC());
    }

    /** A key holds the table and the second of sending, and nothing of the row. */
    @Override
    public Location recordKey(Options options, Table table) {
        return Location.of(table.qualifiedName(), List.of());
    }
}
