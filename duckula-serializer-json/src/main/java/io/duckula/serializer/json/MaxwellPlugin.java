package io.duckula.serializer.json;

import io.duckula.plugin.Options;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.serializer.Serializer;

/** Registers the format {@code maxwell}. */
public final class MaxwellPlugin extends JsonFormat {
    public MaxwellPlugin() {
        super("maxwell", MaxwellValues.NESTED, ZERO_DATES);
    }

    @Override
    public Serializer create(Options options, PluginContext context) {
        return new MaxwellSerializer(options);
    }
}
