package io.duckula.testkit;

import io.duckula.plugin.Fence;
import io.duckula.plugin.PluginContext;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A context for a plugin's own tests, which keeps its warnings and notes. Thread-safe. */
public final class TestContext implements PluginContext {
    private final Map<String, String> warnings = new ConcurrentHashMap<>();
    private final Map<String, String> notes = new ConcurrentHashMap<>();

    private final @Nullable TestFence fence;

    /** The context of a writer that is no stored job, and has no former owners. */
    public TestContext() {
        this(null);
    }

    private TestContext(@Nullable TestFence fence) {
        this.fence = fence;
    }

    /** The context of the job's next owner. From now on, the fence of this one confirms nothing. */
    public TestContext nextOwner() {
        return new TestContext((fence == null ? new TestFence.Succession() : fence.succession()).next());
    }

    @Override
    public Fence fence() {
        return fence == null ? Fence.unowned() : fence;
    }

    /** The messages of the warnings so far, by key. */
    public Map<String, String> warnings() {
        return Map.copyOf(warnings);
    }

    @Override
    public String jobName() {
        return "task/test";
    }

    @Override
    public LongConsumer counter(String name) {
        return increment -> {};
    }

    @Override
    public void warn(String key, String message, String cure) {
        warnings.put(key, message);
    }

    @Override
    public void remember(String name, String text) {
        notes.put(name, text);
    }

    @Override
    public @Nullable String recall(String name) {
        return notes.get(name);
    }
}
