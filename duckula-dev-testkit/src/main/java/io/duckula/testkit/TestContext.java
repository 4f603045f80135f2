package io.duckula.testkit;

import io.duckula.plugin.PluginContext;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A context for a plugin's own tests, which keeps its warnings and notes. Thread-safe. */
public final class TestContext implements PluginContext {
    private final Map<String, String> warnings = new ConcurrentHashMap<>();
    private final Map<String, String> notes = new ConcurrentHashMap<>();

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
