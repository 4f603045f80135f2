package io.duckula.ops.delivery;

import io.duckula.common.mysql.read.ReadServer;
import io.duckula.common.mysql.read.SourceQueries;
import io.duckula.plugin.PluginContext;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A command's context with queries in one instance. It does not tell that instance's version. */
public final class LookupContext implements PluginContext, AutoCloseable {
    private final PluginContext command;
    private final @Nullable SourceQueries queries;

    /** Connects at the first query. {@code source} is null for a job that has no instance. */
    public LookupContext(PluginContext command, ReadServer.@Nullable Connector source) {
        this.command = command;
        this.queries = source == null ? null : new SourceQueries(source);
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
