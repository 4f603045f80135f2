package io.duckula.serializer.sql;

import io.duckula.plugin.Options;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.serializer.Serializer;
import io.duckula.plugin.serializer.SerializerPlugin;

/** Registers the format {@code undo-sql}: the statement that reverts each change. They must be run newest first. */
public final class UndoSqlPlugin implements SerializerPlugin {
    @Override
    public String name() {
        return "undo-sql";
    }

    @Override
    public int apiVersion() {
        return API_VERSION;
    }

    @Override
    public Serializer create(Options options, PluginContext context) {
        return SqlSerializer.undoing();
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
