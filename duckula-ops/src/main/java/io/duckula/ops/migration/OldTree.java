package io.duckula.ops.migration;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.common.text.UserInput;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.plugin.InvalidInputException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.curator.utils.ZKPaths;
import org.apache.zookeeper.common.PathUtils;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/** The original's nodes in ZooKeeper, by their paths below its root. Nothing here writes. */
record OldTree(ZooKeeperSession session) {

    /** The names of a folder's nodes. */
    List<String> ids(String folder) {
        return session.children(absolute(folder));
    }

    /** A node's text, or null if it is absent or blank. */
    @Nullable
    String text(String path) {
        byte[] bytes = session.read(absolute(path));
        String text = bytes == null ? "" : new String(bytes, UTF_8);
        return text.isBlank() ? null : text;
    }

    OldNode node(String path) {
        String text = text(path);
        if (text == null) {
            throw new InvalidInputException(
                    "The node " + path + " is missing or empty.",
                    "Create it in the old console, or write the spec yourself.");
        }
        return OldNode.parse(path, text);
    }

    /** The jobs that a process of the original holds or waits for. */
    List<String> lockedJobs() {
        return Stream.of("tasks", "consumers", "dumps")
                .flatMap(folder -> ids(folder).stream().map(id -> folder + "/" + id))
                .filter(job -> ids(job).stream()
                        .map(child -> session.stat(absolute(job + "/" + child)))
                        .anyMatch(stat -> stat != null && stat.getEphemeralOwner() != 0))
                .toList();
    }

    /**
     * Whether the other session's root is this tree's root or lies in it. Addresses cannot tell, since one ZooKeeper has
     * many; the transaction and the time at which a node was made can.
     */
    boolean contains(ZooKeeperSession other) {
        Stat root = session.stat(session.settings().root());
        for (String path = other.settings().root(); root != null && !path.isEmpty(); path = parent(path)) {
            Stat node = other.stat(path);
            if (node != null && node.getCzxid() == root.getCzxid() && node.getCtime() == root.getCtime()) {
                return true;
            }
        }
        return false;
    }

    private static String parent(String path) {
        return path.substring(0, path.lastIndexOf('/'));
    }

    private String absolute(String path) {
        String absolute = ZKPaths.makePath(session.settings().root(), path);
        try {
            PathUtils.validatePath(absolute);
        } catch (IllegalArgumentException e) {
            throw new InvalidInputException(
                    UserInput.quote(path) + " cannot be a node.", "Correct it in the old console.", e);
        }
        return absolute;
    }
}
