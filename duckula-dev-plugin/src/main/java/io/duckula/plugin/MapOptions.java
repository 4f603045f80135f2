package io.duckula.plugin;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

final class MapOptions implements Options {
    private final Map<String, String> entries;

    MapOptions(Map<String, String> entries) {
        this.entries = Collections.unmodifiableMap(new LinkedHashMap<>(entries));
    }

    @Override
    public Set<String> keys() {
        return entries.keySet();
    }

    @Override
    public @Nullable String get(String key) {
        return entries.get(key);
    }

    /** Names the keys only, because values may be secrets. */
    @Override
    public String toString() {
        return "Options" + keys();
    }
}
