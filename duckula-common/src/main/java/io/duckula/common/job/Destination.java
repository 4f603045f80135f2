package io.duckula.common.job;

import io.duckula.common.pipeline.PluginCalls;
import io.duckula.common.pipeline.Route;
import io.duckula.plugin.Options;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.receiver.Receiver;
import io.duckula.plugin.receiver.ReceiverPlugin;
import io.duckula.plugin.serializer.Serializer;
import io.duckula.plugin.serializer.SerializerPlugin;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where a job's changes go. It is opened once the source has fixed its start, and anew for every run. */
@FunctionalInterface
public interface Destination {
    /**
     * Opens the plugins.
     *
     * @throws RetriableException to be called again after a pause
     */
    Route open(PluginContext context);

    /** A receiver that is already open, and takes messages of the given format, or rows if that is null. */
    static Destination of(Receiver receiver, @Nullable SerializerPlugin format) {
        return context -> route(() -> receiver, format, context);
    }

    /** A plugin's receiver, which takes messages of the given format, or rows if that is null. */
    static Destination of(ReceiverPlugin plugin, Options options, @Nullable SerializerPlugin format) {
        return context -> route(() -> PluginCalls.call(plugin, () -> plugin.open(options, context)), format, context);
    }

    /** The receiver comes last, since it alone would have to be closed if a later step failed. */
    private static Route route(Supplier<Receiver> receiver, @Nullable SerializerPlugin format, PluginContext context) {
        Serializer serializer =
                format == null ? null : PluginCalls.call(format, () -> format.create(Options.of(Map.of()), context));
        return new Route(List.of(), serializer, format == null || format.carriesDdl(), receiver.get());
    }
}
