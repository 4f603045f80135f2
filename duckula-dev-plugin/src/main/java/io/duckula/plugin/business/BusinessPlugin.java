package io.duckula.plugin.business;

import io.duckula.plugin.Options;
import io.duckula.plugin.Plugin;
import io.duckula.plugin.PluginContext;

/** Makes {@link Transformer}s, which run in tasks, consumers and dumps alike. */
public interface BusinessPlugin extends Plugin {
    /** A transformer for one thread of one job. */
    Transformer create(Options options, PluginContext context);
}
