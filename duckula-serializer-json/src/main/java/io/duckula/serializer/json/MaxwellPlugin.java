package io.duckula.serializer.json;

import io.duckula.plugin.Options;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.change.Location;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.serializer.Serializer;
import java.util.List;

/** Registers the format {@code maxwell}. */
public final class MaxwellPlugin extends JsonFormat {
    public MaxwellPlugin() {
        super("maxwell", MaxwellValues.NESTED, ZERO_DATES);
    }

    @Override
    public Serializer create(Options options, PluginContext context) {
        return new MaxwellSerializer(options);
    }

    /** Each message of a table without a key has a random one, for which -1 stands. */
    @Override
    public Location recordKey(Options options, Table table) {
        return Location.of(table.qualifiedName(), table.key().isEmpty() ? List.of(-1) : table.key());
    }
}
