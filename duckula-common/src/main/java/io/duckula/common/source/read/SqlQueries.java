package io.duckula.common.source.read;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The queries that a job's plugins make in its source, over one connection that is opened at the first. Safe from any thread;
 * calls take turns.
 */
public interface SqlQueries extends AutoCloseable {
    /** As {@link PluginContext#sourceVersion}. */
    long version();

    /** As {@link PluginContext#query}. */
    List<List<@Nullable String>> query(String sql, List<? extends @Nullable Object> parameters, int maxRows);

    @Override
    void close();
}
