package io.duckula.common.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.common.pipeline.ChangeSink;
import io.duckula.common.pipeline.Orders;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Does what a test tells it to, and is idle in between. Its position is a row's id, stored as the entry {@code checkpoint}. */
class ScriptedSource implements Source<Integer> {
    private static final Consumer<ChangeSink<Integer>> END = sink -> {};

    final JobContext context;
    final List<String> calls = new CopyOnWriteArrayList<>();
    volatile boolean running;
    private final BlockingQueue<Consumer<ChangeSink<Integer>>> script = new LinkedBlockingQueue<>();

    ScriptedSource(JobContext context) {
        this.context = context;
    }

    static @Nullable Integer storedMark(JobStore store) {
        byte[] stored = store.read("checkpoint");
        return stored == null ? null : Integer.valueOf(new String(stored, UTF_8));
    }

    /** Emits each row as a transaction. */
    void insert(int... ids) {
        script.add(sink -> Arrays.stream(ids).forEach(id -> {
            sink.emit(Orders.insert(id), 100);
            sink.reached(id);
        }));
    }

    void fail(RuntimeException failure) {
        script.add(sink -> {
            throw failure;
        });
    }

    void end() {
        script.add(END);
    }

    @Override
    public void prepare() {
        calls.add("prepare");
    }

    @Override
    public void run(ChangeSink<Integer> sink) {
        running = true;
        try {
            for (Consumer<ChangeSink<Integer>> step = script.take(); step != END; step = script.take()) {
                step.accept(sink);
                if (script.isEmpty()) {
                    sink.flush();
                }
            }
        } catch (InterruptedException interrupted) {
            throw new IllegalStateException(interrupted);
        }
    }

    @Override
    public void stop() {
        end();
    }

    @Override
    public void checkpoint(Integer acknowledged) {
        context.store().write(Map.of("checkpoint", acknowledged.toString().getBytes(UTF_8)), List.of());
    }

    @Override
    public Progress progress(@Nullable Integer acknowledged) {
        return new Progress(acknowledged == null ? null : "p" + acknowledged, 0L);
    }

    @Override
    public void close() {
        calls.add("close");
    }
}
