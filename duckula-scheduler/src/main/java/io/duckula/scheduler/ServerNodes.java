package io.duckula.scheduler;

import io.duckula.common.zk.StoredJson;
import io.duckula.common.zk.ZooKeeperSession;
import java.util.List;
import java.util.Set;
import org.apache.curator.utils.ZKPaths;
import org.apache.zookeeper.Watcher;
import org.jspecify.annotations.Nullable;

/** Stores in ZooKeeper which servers are drained, and the health of each. */
final class ServerNodes {
    private static final StoredJson<Condition> STORED = new StoredJson<>(Condition.class, 1);

    private final ZooKeeperSession session;
    private final String drained;
    private final String conditions;

    /** The result of a survey; the server is healthy if there is no error. */
    record Condition(
            @Nullable String error,
            @Nullable Long freeMemoryMib,
            @Nullable String version,
            boolean loginRefused) {}

    ServerNodes(ZooKeeperSession session) {
        this.session = session;
        this.drained = session.layout().fleet("drained");
        this.conditions = session.layout().fleet("health");
    }

    Set<String> drained() {
        return Set.copyOf(session.children(drained));
    }

    /** Sets a one-time watch, which fires when a server is next drained or undrained, or its condition is cleared. */
    void watch(Watcher watcher) {
        for (String parent : List.of(drained, conditions)) {
            session.ensure(parent);
            session.call(
                    "watch the servers",
                    () -> session.client().getChildren().usingWatcher(watcher).forPath(parent));
        }
    }

    /** Has the scheduler survey the server at once if it has seen it fail, since somebody else has just reached it. */
    void reached(String server) {
        Condition seen = condition(server);
        if (seen != null && seen.error() != null) {
            delete(ZKPaths.makePath(conditions, server));
        }
    }

    void drain(String server, boolean on) {
        if (on) {
            session.ensure(ZKPaths.makePath(drained, server));
        } else {
            delete(ZKPaths.makePath(drained, server));
        }
    }

    @Nullable
    Condition condition(String server) {
        byte[] data = session.read(ZKPaths.makePath(conditions, server));
        return data == null ? null : STORED.read(data, "the health of server/" + server);
    }

    void publish(String server, Condition condition) {
        session.call(
                "store the health of server/" + server,
                () -> session.client()
                        .create()
                        .orSetData()
                        .creatingParentsIfNeeded()
                        .forPath(ZKPaths.makePath(conditions, server), STORED.write(condition)));
    }

    void forget(String server) {
        delete(ZKPaths.makePath(conditions, server));
        drain(server, false);
    }

    private void delete(String path) {
        session.delete("delete " + path, path, ZooKeeperSession.ANY_VERSION);
    }
}
