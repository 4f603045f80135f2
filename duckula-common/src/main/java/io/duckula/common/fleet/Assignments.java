package io.duckula.common.fleet;

import io.duckula.common.zk.BulkRead;
import io.duckula.common.zk.LaterFormatException;
import io.duckula.common.zk.StoredJson;
import io.duckula.common.zk.ZooKeeperCodes;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.RetriableException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.api.transaction.CuratorOp;
import org.apache.curator.utils.ZKPaths;
import org.apache.zookeeper.KeeperException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The stored {@link Assignment}s. They outlive a job's spec, so that what it leaves on a server can still be removed. */
public final class Assignments {
    private static final Logger LOG = LoggerFactory.getLogger(Assignments.class);
    private static final StoredJson<Assignment> STORED = new StoredJson<>(Assignment.class, 1);

    private final ZooKeeperSession session;
    private final String parent;

    public Assignments(ZooKeeperSession session) {
        this.session = session;
        this.parent = session.layout().fleet("assignments");
    }

    /** By name, leaving out any that cannot be read. */
    public Map<String, Assignment> all() {
        Map<String, Assignment> all = new TreeMap<>();
        nodes().forEach((name, data) -> all.put(name, read(name, data, later -> Assignment.NONE)));
        all.values().removeIf(Assignment.NONE::equals);
        return all;
    }

    /** Whether a process is meant to run on the server. */
    public boolean anyOn(String server) {
        return all().values().stream().anyMatch(work -> work.isOn(server));
    }

    /** The names of those that a later release has stored. Their processes may run, so they must be left alone. */
    public Set<String> inALaterFormat() {
        Set<String> names = new TreeSet<>();
        nodes().forEach((name, data) -> read(name, data, later -> {
            LOG.warn("The scheduler leaves {} alone. {}", name, later.describe());
            names.add(name);
            return Assignment.NONE;
        }));
        return names;
    }

    private Map<String, byte[]> nodes() {
        Map<String, byte[]> nodes = new TreeMap<>();
        BulkRead.of(session, session.children(parent).stream().map(this::path).toList())
                .forEach((path, data) -> nodes.put(ZKPaths.getNodeFromPath(path), data));
        return nodes;
    }

    /** One in a later format tells only that, as its problem. */
    public Assignment get(String name) {
        byte[] data = session.read(path(name));
        return data == null
                ? Assignment.NONE
                : read(
                        name,
                        data,
                        later ->
                                new Assignment(null, List.of(), null, null, 0, 0, false, later.describe(), null, null));
    }

    /**
     * Stores an assignment, unless the writer has lost the lead.
     *
     * @param leaderNode the writer's node in the election
     */
    public void put(String name, Assignment assignment, String leaderNode) {
        session.call("store the assignment of " + name, () -> {
            CuratorFramework client = session.client();
            boolean exists = client.checkExists().forPath(path(name)) != null;
            CuratorOp change;
            if (exists) {
                change = assignment.equals(Assignment.NONE)
                        ? client.transactionOp().delete().forPath(path(name))
                        : client.transactionOp().setData().forPath(path(name), STORED.write(assignment));
            } else {
                session.ensure(parent);
                change = client.transactionOp().create().forPath(path(name), STORED.write(assignment));
            }
            try {
                return client.transaction()
                        .forOperations(client.transactionOp().check().forPath(leaderNode), change);
            } catch (KeeperException.NoNodeException | KeeperException.NodeExistsException deposed) {
                throw new RetriableException(
                        ZooKeeperCodes.LOCK_LOST,
                        "This console no longer leads.",
                        "The one that does carries on.",
                        deposed);
            }
        });
    }

    private static Assignment read(String name, byte[] data, Function<LaterFormatException, Assignment> ifLater) {
        try {
            return STORED.read(data, "the assignment of " + name);
        } catch (LaterFormatException later) {
            return ifLater.apply(later);
        } catch (FatalException unreadable) {
            LOG.warn("{}", unreadable.describe());
            return Assignment.NONE;
        }
    }

    private String path(String name) {
        return ZKPaths.makePath(parent, name);
    }
}
