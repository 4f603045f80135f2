package io.duckula.plugin.receiver;

import io.duckula.plugin.Finding;
import io.duckula.plugin.Options;
import io.duckula.plugin.Plugin;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import java.util.List;

/** A kind of target, chosen by a middleware's {@code type}. Its options are that middleware's other members. */
public interface ReceiverPlugin extends Plugin {
    /** What a receiver reads from a {@link Batch}. */
    enum Payload {
        /** Rows; the job has no serializer. */
        CHANGES,
        /** Messages; the job has a serializer, by default {@code protobuf3}. */
        MESSAGES,
        /** Messages if the job names a serializer, otherwise rows. */
        EITHER
    }

    Payload payload();

    /** Judges one rule's items without touching the network. An error among the findings refuses the job's spec. */
    default List<Finding> validateRule(Rule rule) {
        return List.of();
    }

    /** Checks, changing nothing, that the target can be reached and can take these tables. */
    default List<Finding> check(Options options, List<Table> tables) {
        return List.of();
    }

    /**
     * Connects to the target, and returns only once it has answered.
     *
     * @throws RetriableException if the target cannot be reached now
     * @throws FatalException if it refuses these options
     */
    Receiver open(Options options, PluginContext context);
}
