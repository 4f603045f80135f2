package io.duckula.common.job;

import io.duckula.common.zk.NodeReader;
import io.duckula.common.zk.StoredJson;
import io.duckula.common.zk.ZooKeeperSession;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.curator.framework.recipes.locks.LockInternals;
import org.apache.curator.framework.recipes.locks.StandardLockInternalsDriver;
import org.apache.curator.utils.ZKPaths;
import org.jspecify.annotations.Nullable;

/**
 * A process that holds a job's lock or waits for it, as its lock node tells.
 *
 * @param command what it is doing, such as {@code run}
 * @param http the URL under which it serves probes and metrics, if it does
 */
public record Contender(
        String host, long pid, String command, @Nullable String http) {
    private static final StoredJson<Contender> STORED = new StoredJson<>(Contender.class, 1);
    private static final String CURATOR_LOCK_NAME = "lock-";

    static Contender thisProcess(String command, @Nullable String http) {
        return new Contender(hostName(), ProcessHandle.current().pid(), command, http);
    }

    /** Everyone at a job's lock by the path of their node, the holder first. */
    static Map<String, Contender> queue(NodeReader session, JobNodes nodes) {
        List<String> names = LockInternals.getSortedChildren(
                CURATOR_LOCK_NAME, StandardLockInternalsDriver::standardFixForSorting, session.children(nodes.lock()));
        Map<String, Contender> queue = new LinkedHashMap<>();
        for (String name : names) {
            String path = ZKPaths.makePath(nodes.lock(), name);
            byte[] data = session.read(path);
            if (data != null) {
                queue.put(path, STORED.read(data, "the lock of " + nodes.name()));
            }
        }
        return queue;
    }

    /** Names whoever holds a job's lock, for a message. */
    static String describeHolder(ZooKeeperSession session, JobNodes nodes) {
        return queue(session, nodes).values().stream()
                .findFirst()
                .map(holder -> "`duckula %s` (process %s on %s)".formatted(holder.command, holder.pid, holder.host))
                .orElse("another process");
    }

    /** False for a command that only borrows the lock. */
    public boolean runsTheJob() {
        return command.equals("run");
    }

    byte[] toBytes() {
        return LockNodeData.of(this, null).toBytes();
    }

    /** The name under which this machine appears in a job's status. */
    public static String hostName() {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException notResolvable) {
            return Objects.requireNonNullElse(System.getenv("HOSTNAME"), "localhost");
        }
    }
}
