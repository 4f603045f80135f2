package io.duckula.common.job;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A {@link JobStore} that lasts as long as its process. Safe from any thread. */
public final class MemoryJobStore implements JobStore {
    private final Map<String, byte[]> contents = new TreeMap<>();

    @Override
    public synchronized byte @Nullable [] read(String name) {
        byte[] content = contents.get(name);
        return content == null ? null : content.clone();
    }

    @Override
    public synchronized List<String> names() {
        return List.copyOf(contents.keySet());
    }

    @Override
    public synchronized void write(Map<String, byte[]> entries, Collection<String> deletions) {
        deletions.forEach(contents::remove);
        entries.forEach((name, content) -> contents.put(name, content.clone()));
    }
}
