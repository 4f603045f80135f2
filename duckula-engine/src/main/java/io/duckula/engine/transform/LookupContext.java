package io.duckula.engine.transform;

import io.duckula.common.source.read.SqlQueries;
import io.duckula.plugin.Fence;
import io.duckula.plugin.PluginContext;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A command's context with queries in one instance. All else is the command's own. */
public final class LookupContext implements PluginContext, AutoCloseable {
    private final PluginContext command;
    private final @Nullable SqlQueries queries;

    /** Takes over the queries, which are null for a job that has no instance. */
    public LookupContext(PluginContext command, @Nullable SqlQueries queries) {
        this.command = command;
        this.queries = queries;
    }

    @Override
    public String jobName() {
        return command.jobName();
    }

    @Override
    public LongConsumer counter(String name) {
        return command.counter(name);
    }

    @Override
    public void warn(String key, String message, String cure) {
        command.warn(key, message, cure);
    }

    @Override
    public void drifted(String kind, String message, String cure) {
        command.drifted(kind, message, cure);
    }

    @Override
    public Fence fence() {
        return command.fence();
    }

    @Override
    public void remember(String name, String text) {
        command.remember(name, text);
    }

    @Override
    public @Nullable String recall(String name) {
        return command.recall(name);
    }

    @Override
    public long sourceVersion() {
        return command.sourceVersion();
    }

    @Override
    public List<List<@Nullable String>> query(String sql, List<? extends @Nullable Object> parameters, int maxRows) {
        return queries == null
                ? PluginContext.super.query(sql, parameters, maxRows)
                : queries.query(sql, parameters, maxRows);
    }

    @Override
    public void close() {
        if (queries != null) {
            queries.close();
        }
    }
}
