package io.duckula.serializer.json;

import io.duckula.plugin.Options;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.change.Location;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.serializer.Serializer;
import java.time.Clock;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Registers the format {@code debezium}. */
public final class DebeziumPlugin extends JsonFormat {
    public DebeziumPlugin() {
        super("debezium", DebeziumSerializer.SCHEMA, DebeziumSerializer.TOMBSTONES, ZERO_DATES);
    }

    @Override
    public Serializer create(Options options, PluginContext context) {
        String job = context.jobName();
        return new DebeziumSerializer(options, job.substring(job.indexOf('/') + 1), Clock.systemUTC());
    }

    /** Only its schema names the table. Without one, a key holds just the columns' names and values. */
    @Override
    public @Nullable Location recordKey(Options options, Table table) {
        if (table.key().isEmpty()) {
            return null;
        }
        List<String> names = table.keyNames();
        return Location.of(
                DebeziumSerializer.SCHEMA.isOther(options) ? table.qualifiedName() : String.join(", ", names),
                table.key());
    }
}
