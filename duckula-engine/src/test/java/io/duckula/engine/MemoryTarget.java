package io.duckula.engine;

import io.duckula.plugin.Options;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.receiver.Batch;
import io.duckula.plugin.receiver.Receiver;
import io.duckula.plugin.receiver.ReceiverPlugin;
import io.duckula.plugin.receiver.ReceiverPlugin.Payload;
import io.duckula.plugin.receiver.TargetKind;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A target of a chosen kind that notes each change, and lets a test act before it takes a batch. */
final class MemoryTarget implements ReceiverPlugin {
    /** A change as it arrived: its operation, table and values, as in {@code READ t [1, a]}. */
    record Arrival(String text, long version) {}

    final Queue<Arrival> arrivals = new ConcurrentLinkedQueue<>();
    final List<PluginContext> contexts = new CopyOnWriteArrayList<>();
    volatile TargetKind kind = TargetKind.VERSIONED;
    volatile Duration tombstones = Duration.ofHours(1);
    private final AtomicReference<@Nullable Runnable> beforeNextBatch = new AtomicReference<>();

    void beforeNextBatch(Runnable action) {
        beforeNextBatch.set(action);
    }

    List<String> texts() {
        return arrivals.stream().map(Arrival::text).toList();
    }

    @Override
    public String name() {
        return "memory";
    }

    @Override
    public int apiVersion() {
        return API_VERSION;
    }

    @Override
    public Payload payload() {
        return Payload.CHANGES;
    }

    @Override
    public TargetKind targetKind() {
        return kind;
    }

    @Override
    public Duration tombstoneLifetime(Options options) {
        return tombstones;
    }

    @Override
    public Receiver open(Options options, PluginContext context) {
        contexts.add(context);
        return new Receiver() {
            @Override
            public void send(Batch batch) {
                Optional.ofNullable(beforeNextBatch.getAndSet(null)).ifPresent(Runnable::run);
                for (int i = 0; i < batch.size(); i++) {
                    arrivals.add(arrival(batch.change(i)));
                }
                batch.allDurable();
            }

            @Override
            public void close() {}
        };
    }

    private static Arrival arrival(Change change) {
        List<String> values = IntStream.range(0, change.table().columns().size())
                .mapToObj(column -> String.valueOf(change.row().textOrNull(column)))
                .map(text -> text.length() > 100 ? text.length() + " characters" : text)
                .toList();
        return new Arrival(change.operation() + " " + change.table().name() + " " + values, change.version());
    }
}
