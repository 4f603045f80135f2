package io.duckula.elasticsearch;

import io.duckula.plugin.receiver.Index;
import io.duckula.plugin.receiver.ReceiverPlugin;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the host told about a job in {@link ReceiverPlugin#forJob}. */
record SearchJob(List<Index> indexes, String instance) {
    @Nullable
    Index declared(String name) {
        return indexes.stream()
                .filter(index -> index.name().equals(name))
                .findFirst()
                .orElse(null);
    }
}
