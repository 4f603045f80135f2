package io.duckula.ops.monitor;

import io.duckula.common.zk.NodeReader;
import io.duckula.common.zk.ZooKeeperSession;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.curator.framework.recipes.watch.PersistentWatcher;
import org.apache.curator.utils.ZKPaths;
import org.apache.zookeeper.WatchedEvent;
import org.apache.zookeeper.Watcher;
import org.jspecify.annotations.Nullable;

/**
 * A copy in memory of those nodes of the jobs that have been asked for. Each is read again once it has changed, so schema
 * histories and dead letters are never fetched. One thread reads it.
 */
final class JobMirror implements NodeReader, AutoCloseable {
    private final Map<String, Slot<Optional<byte[]>>> data = new ConcurrentHashMap<>();
    private final Map<String, Slot<List<String>>> names = new ConcurrentHashMap<>();
    private final ZooKeeperSession session;
    private final PersistentWatcher watcher;
    private volatile boolean watching;

    /** It is in its map before it is filled, so a change during the read removes it. */
    private static final class Slot<T> {
        @Nullable
        T value;
    }

    JobMirror(ZooKeeperSession session) {
        this.session = session;
        watcher = new PersistentWatcher(session.client(), session.layout().jobs(), true);
        watcher.getListenable().addListener(this::forget);
        // Changes while there was no connection are never told.
        watcher.getResetListenable().addListener(() -> {
            data.clear();
            names.clear();
            watching = true;
        });
        watcher.start();
    }

    private void forget(WatchedEvent event) {
        if (event.getPath() != null) {
            data.remove(event.getPath());
            names.remove(event.getPath());
            if (event.getType() != Watcher.Event.EventType.NodeDataChanged) {
                names.remove(ZKPaths.getPathAndNode(event.getPath()).getPath());
            }
        }
    }

    boolean isWatching() {
        return watching;
    }

    @Override
    public byte @Nullable [] read(String path) {
        return cached(data, path, () -> Optional.ofNullable(session.read(path))).orElse(null);
    }

    @Override
    public List<String> children(String path) {
        return cached(names, path, () -> session.children(path));
    }

    private static <T> T cached(Map<String, Slot<T>> slots, String path, Supplier<T> reader) {
        Slot<T> slot = slots.computeIfAbsent(path, unused -> new Slot<>());
        if (slot.value == null) {
            slot.value = reader.get();
        }
        return slot.value;
    }

    @Override
    public void close() {
        watcher.close();
    }
}
