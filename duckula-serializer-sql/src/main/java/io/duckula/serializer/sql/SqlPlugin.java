package io.duckula.serializer.sql;

import io.duckula.plugin.Options;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.serializer.Serializer;
import io.duckula.plugin.serializer.SerializerPlugin;

/** Registers the format {@code sql}: the statement that repeats each change. */
public final class SqlPlugin implements SerializerPlugin {
    @Override
    public String name() {
        return "sql";
    }

    @Override
    public int apiVersion() {
        return API_VERSION;
    }

    @Override
    public Serializer create(Options options, PluginContext context) {
        return SqlSerializer.redoing();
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
