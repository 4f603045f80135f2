package io.duckula.serializer.thrift;

import io.duckula.format.FormatPlugin;
import io.duckula.plugin.Options;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.serializer.Serializer;

/** Registers the format {@code thrift}. */
public final class ThriftPlugin extends FormatPlugin {
    public ThriftPlugin() {
        super("thrift");
    }

    @Override
    public Serializer create(Options options, PluginContext context) {
        return new ThriftSerializer();
    }
}
