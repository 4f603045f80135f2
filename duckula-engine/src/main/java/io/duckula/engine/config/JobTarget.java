package io.duckula.engine.config;

import io.duckula.common.index.JobIndexes;
import io.duckula.common.plugin.Plugins;
import io.duckula.common.spec.SerializerChoice;
import io.duckula.plugin.Options;
import io.duckula.plugin.change.Location;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.ReceiverPlugin;
import io.duckula.plugin.serializer.SerializerPlugin;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A job's target, for questions about it. */
public record JobTarget(JobConfig config, JobIndexes indexes, Plugins plugins) {
    /** The plugin as this job sees it. */
    public ReceiverPlugin plugin() {
        return indexes.bind(plugins.receiver(config.middleware().type()), config.instanceId());
    }

    public Options options() {
        return config.middleware().options();
    }

    /** As {@link ReceiverPlugin#locate}, with the record keys of the job's format. */
    public List<@Nullable Location> locate(List<Table> tables) {
        if (tables.isEmpty()) {
            return List.of();
        }
        ReceiverPlugin receiver = plugin();
        SerializerChoice choice = SerializerChoice.sentTo(receiver.payload(), config.serializer());
        Function<Table, @Nullable Location> recordKeys = table -> null;
        if (choice != null) {
            SerializerPlugin format = plugins.serializer(choice.name());
            Options options = choice.options();
            recordKeys = table -> format.recordKey(options, table);
        }
        return receiver.locate(options(), tables, recordKeys);
    }
}
