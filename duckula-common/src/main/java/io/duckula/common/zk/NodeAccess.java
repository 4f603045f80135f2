package io.duckula.common.zk;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.api.ACLProvider;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/** Restricts the root and all under it to the configured login. Nodes above the root are left to others. */
final class NodeAccess implements ACLProvider {
    private final String root;

    private NodeAccess(String root) {
        this.root = root;
    }

    /** Has the client log in and restrict what it creates, if the settings have a login. */
    static CuratorFrameworkFactory.Builder configure(
            CuratorFrameworkFactory.Builder client, ZooKeeperSettings settings) {
        String auth = settings.auth();
        return auth == null
                ? client
                : client.authorization("digest", auth.getBytes(UTF_8)).aclProvider(new NodeAccess(settings.root()));
    }

    /**
     * Restricts the nodes that were made before there was a login. The root comes last, so an open root means that
     * work is left, and a restricted one costs a single request.
     */
    static void restrictExisting(ZooKeeperSession session) {
        String root = session.settings().root();
        // Under "/" lie the nodes of ZooKeeper itself and of other programs.
        if (session.settings().auth() != null && !root.equals("/") && isOpen(session, root)) {
            restrict(session, root);
        }
    }

    @Override
    public List<ACL> getDefaultAcl() {
        return ZooDefs.Ids.CREATOR_ALL_ACL;
    }

    @Override
    public List<ACL> getAclForPath(String path) {
        return root.startsWith(path + "/") ? ZooDefs.Ids.OPEN_ACL_UNSAFE : getDefaultAcl();
    }

    private static boolean isOpen(ZooKeeperSession session, String path) {
        return session.call("read " + path, () -> {
            try {
                return session.client().getACL().forPath(path).equals(ZooDefs.Ids.OPEN_ACL_UNSAFE);
            } catch (KeeperException.NoNodeException e) {
                return false;
            }
        });
    }

    private static void restrict(ZooKeeperSession session, String path) {
        session.children(path).forEach(child -> restrict(session, path + "/" + child));
        session.<@Nullable Stat>call("restrict " + path, () -> {
            try {
                return session.client()
                        .setACL()
                        .withACL(ZooDefs.Ids.CREATOR_ALL_ACL)
                        .forPath(path);
            } catch (KeeperException.NoNodeException gone) {
                return null;
            }
        });
    }
}
