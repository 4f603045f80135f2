package io.duckula.common.pipeline;

import io.duckula.plugin.business.Transformer;
import io.duckula.plugin.receiver.Receiver;
import io.duckula.plugin.serializer.Serializer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The opened plugins that a pipeline takes its changes through, in this order.
 *
 * @param serializer null if the receiver takes rows
 * @param carriesDdl false if the serializer has no form for DDL
 */
public record Route(
        List<Transformer> transformers, @Nullable Serializer serializer, boolean carriesDdl, Receiver receiver) {
    public Route {
        transformers = List.copyOf(transformers);
    }
}
