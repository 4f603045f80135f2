package io.duckula.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.common.zk.ZooKeeperSettings;
import io.duckula.sandbox.testing.SharedServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.data.Stat;

/** A tree and a conf folder as duckula 2 leaves them, in the shared ZooKeeper. */
final class OldInstallation implements AutoCloseable {
    final String root = SharedServers.uniqueName("/duckula2-");
    final Path conf;

    private final ZooKeeperSession session =
            ZooKeeperSession.open(ZooKeeperSettings.of(SharedServers.zookeeper().address(), root));

    OldInstallation(Path folder) throws IOException {
        conf = folder.resolve("old conf");
        file(
                "zk.properties",
                "duckula.zk.rootpath=" + root,
                "common.others.zookeeper.constr=" + SharedServers.zookeeper().address());
    }

    /** Writes a file as Notepad would. */
    void file(String name, String... lines) throws IOException {
        Path file = conf.resolve(name);
        Files.createDirectories(file.getParent());
        Files.writeString(file, "\uFEFF" + String.join("\r\n", lines) + "\r\n");
    }

    /** Stores a JSON object of these names and values. */
    void node(String path, Object... members) {
        text(path, json(members).toString());
    }

    static JsonNode json(Object... members) {
        Map<Object, Object> map = new LinkedHashMap<>();
        for (int i = 0; i < members.length; i += 2) {
            map.put(members[i], members[i + 1]);
        }
        return new ObjectMapper().valueToTree(map);
    }

    void text(String path, String text) {
        session.ensure(root + "/" + path);
        session.call("write", () -> session.client().setData().forPath(root + "/" + path, text.getBytes(UTF_8)));
    }

    void columns(String instance, String database, String table, String... columns) {
        text(
                "cols/" + instance + "/" + database + "|" + table,
                "[" + json("db", database, "tb", table, "time", 9, "cols", List.of(columns)) + ","
                        + json("db", database, "tb", table, "time", -1, "cols", List.of("dropped_since")) + "]");
    }

    /** Holds a job's lock until it is closed. */
    AutoCloseable lock(String job) throws Exception {
        String node = session.client()
                .create()
                .withMode(CreateMode.EPHEMERAL_SEQUENTIAL)
                .forPath(root + "/" + job + "/_c_0-lock-", "10.0.0.1".getBytes(UTF_8));
        return () -> session.client().delete().forPath(node);
    }

    /** Every node's counters, which any write changes. */
    Map<String, Stat> fingerprint() {
        Map<String, Stat> nodes = new TreeMap<>();
        collect(root, nodes);
        return nodes;
    }

    private void collect(String path, Map<String, Stat> nodes) {
        nodes.put(
                path, session.call("read", () -> session.client().checkExists().forPath(path)));
        session.children(path).forEach(child -> collect(path + "/" + child, nodes));
    }

    @Override
    public void close() {
        session.close();
    }
}
