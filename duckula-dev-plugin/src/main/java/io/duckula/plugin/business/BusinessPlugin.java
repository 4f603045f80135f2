package io.duckula.plugin.business;

import io.duckula.plugin.Finding;
import io.duckula.plugin.Options;
import io.duckula.plugin.Plugin;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.change.Table;
import java.util.List;

/** Makes {@link Transformer}s, which run in tasks, consumers and dumps alike. */
public interface BusinessPlugin extends Plugin {
    /** A transformer for one thread of one job. */
    Transformer create(Options options, PluginContext context);

    /**
     * The plugin's part in a job's preflight and in {@code duckula check}. It changes nothing. An error stops the job, unless
     * it {@linkplain Finding#isOutage is an outage}. Not every command runs it, so a transformer must not rely on its verdict.
     *
     * @param tables those that the source has now, as the job's filters leave them and before any business plugin; empty
     *     if the job has no instance
     * @param context answers queries; its counters and warnings do not reach the job
     */
    default List<Finding> check(Options options, List<Table> tables, PluginContext context) {
        return List.of();
    }
}
