package io.duckula.serializer.json;

import io.duckula.plugin.Options;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.serializer.Serializer;
import java.time.Clock;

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
}
