package io.duckula.common.job;

import io.duckula.common.zk.ZooKeeperSession;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.proto.CreateRequest;
import org.jspecify.annotations.Nullable;

/** Steps for planning a {@link JobLock#write}. */
final class NodeOperations {
    private NodeOperations() {}

    /** A node's data, or null if there is no such node; fills in {@code stat} if there is. */
    static byte @Nullable [] read(ZooKeeper zooKeeper, String path, Stat stat)
            throws KeeperException, InterruptedException {
        try {
            return zooKeeper.getData(path, false, stat);
        } catch (KeeperException.NoNodeException absent) {
            return null;
        }
    }

    /** The write gives the node its ACL, which depends on the session. */
    static Op create(String path, byte[] data) {
        return Op.create(path, data, ZooDefs.Ids.CREATOR_ALL_ACL, CreateMode.PERSISTENT);
    }

    /** The step, with the session's ACL if it creates a node. */
    static Op withAcl(Op step, ZooKeeperSession session) {
        return step.toRequestRecord() instanceof CreateRequest node
                ? Op.create(node.getPath(), node.getData(), session.aclFor(node.getPath()), node.getFlags())
                : step;
    }

    /** Creates a node or replaces its data. */
    static Op put(ZooKeeper zooKeeper, String path, byte[] data) throws KeeperException, InterruptedException {
        return zooKeeper.exists(path, false) == null ? create(path, data) : Op.setData(path, data, -1);
    }
}
