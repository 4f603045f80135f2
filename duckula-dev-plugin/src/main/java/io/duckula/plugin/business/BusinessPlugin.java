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
     * The plugin's part in a job's preflight. It changes nothing.
     *
     * @param tables those that the job reads, as the source has them now; empty if the job has no instance
     */
    default List<Finding> check(Options options, List<Table> tables, PluginContext context) {
        return List.of();
    }
}
