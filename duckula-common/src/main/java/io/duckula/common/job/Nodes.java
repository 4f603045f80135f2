package io.duckula.common.job;

import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/** Steps for planning a {@link JobLock#write}. */
final class Nodes {
    private Nodes() {}

    /** A node's data, or null if there is no such node; fills in {@code stat} if there is. */
    static byte @Nullable [] read(ZooKeeper zooKeeper, String path, Stat stat)
            throws KeeperException, InterruptedException {
        try {
            return zooKeeper.getData(path, false, stat);
        } catch (KeeperException.NoNodeException absent) {
            return null;
        }
    }

    static Op create(String path, byte[] data) {
        return Op.create(path, data, ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
    }

    /** Creates a node or replaces its data. */
    static Op put(ZooKeeper zooKeeper, String path, byte[] data) throws KeeperException, InterruptedException {
        return zooKeeper.exists(path, false) == null ? create(path, data) : Op.setData(path, data, -1);
    }
}
