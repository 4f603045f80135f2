package io.duckula.common.zk;

import io.duckula.common.Backoff;
import io.duckula.common.zk.LockoutChecks.Obstacle;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.Finding;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.curator.framework.api.ACLProvider;
import org.apache.curator.framework.api.CuratorEvent;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Restricts the root and all under it to the session's login. Nodes above the root are left to others.
 *
 * <p>An open root stays open, with all that is added to it, while restricting it would lock somebody out; every session
 * watches for the end of that. The node {@link ZooKeeperPaths#access} is created first, which decides between rival logins, and
 * is written to last. So whoever finds it unwritten finishes the work, and whoever finds it written has nothing to do.
 */
final class NodeAccess implements ACLProvider {
    private static final Logger LOG = LoggerFactory.getLogger(NodeAccess.class);
    private static final Duration PERIOD = Duration.ofSeconds(1);

    /** Admits everybody, and shows which login the node's creator has. ZooKeeper asks the list whether it holds null. */
    private static final List<ACL> OPEN_WITH_LOGIN =
            new ArrayList<>(List.of(ZooDefs.Ids.OPEN_ACL_UNSAFE.get(0), ZooDefs.Ids.CREATOR_ALL_ACL.get(0)));

    private enum Root {
        /** Nothing is stored yet, so nobody can be locked out. */
        UNUSED,
        OPEN,
        RESTRICTED
    }

    private final ZooKeeperSession session;
    private final SessionLogin login;
    private final OwnNodes nodes;
    private final LockoutChecks obstacles;
    private final String marker;
    private final Thread watcher = new Thread(this::watch, "ZooKeeper access");
    private final AtomicBoolean createdOpenNodes = new AtomicBoolean();
    private volatile Root root = Root.OPEN;
    private volatile @Nullable Obstacle obstacle;
    private volatile boolean finished;

    /** For a session with several logins: the one that the root has moved to. Empty until it has. */
    private volatile List<ACL> newestLogin = List.of();

    private boolean hadLogin;

    NodeAccess(ZooKeeperSession session, SessionLogin login) {
        this.session = session;
        this.login = login;
        this.nodes = new OwnNodes(session);
        this.obstacles = new LockoutChecks(session, login);
        this.marker = session.layout().access();
        this.finished = session.settings().hasNoLogin();
    }

    /** Does what can be done now, and leaves the rest to a thread. A restricted root costs one request. */
    void start() {
        hadLogin = login.isPresent();
        refreshLogin();
        if (!finished) {
            advance();
        }
        if (!finished) {
            watcher.setDaemon(true);
            watcher.start();
        }
    }

    /** Takes the last step that a short command would otherwise leave to the next. */
    void stop() {
        if (watcher.isAlive()) {
            watcher.interrupt();
            tryToAdvance();
        }
    }

    /** Why this session has left nodes open, if it has and was not told to. */
    @Nullable
    Finding whyOpen() {
        Obstacle current = obstacle;
        return current == null ? null : current.finding();
    }

    /** Takes up a next key, and finds out whether new nodes must still admit the former one. */
    void refreshLogin() {
        if (login.refresh()) {
            List<ACL> acl = acl(marker, new Stat());
            newestLogin = acl == null ? List.of() : login.ofNewest(acl);
        }
    }

    /** Restricts every node to the login of the next key. An open root stays open. */
    void moveToNextLogin() {
        List<ACL> before = login.refresh() ? acl(marker, new Stat()) : null;
        if (before != null) {
            // Only the server knows how it hashes a login, so it is made to name all of this session's.
            session.call(
                    "restrict " + marker,
                    () -> session.client()
                            .setACL()
                            .withACL(ZooDefs.Ids.CREATOR_ALL_ACL)
                            .forPath(marker));
            refreshLogin();
            nodes.restrict(newestLogin, newestLogin::equals);
        }
    }

    boolean showsAKey() {
        return !obstacles.storedKeyIds().isEmpty()
                || session.read(session.layout().accounts()) != null;
    }

    @Override
    public List<ACL> getDefaultAcl() {
        if (session.settings().hasNoLogin()) {
            return ZooDefs.Ids.OPEN_ACL_UNSAFE;
        }
        if (root == Root.OPEN) {
            createdOpenNodes.set(true);
            return login.isPresent() ? OPEN_WITH_LOGIN : ZooDefs.Ids.OPEN_ACL_UNSAFE;
        }
        login.require();
        return newestLogin.isEmpty() ? ZooDefs.Ids.CREATOR_ALL_ACL : newestLogin;
    }

    @Override
    public List<ACL> getAclForPath(String path) {
        return session.settings().root().startsWith(path + "/") ? ZooDefs.Ids.OPEN_ACL_UNSAFE : getDefaultAcl();
    }

    private void watch() {
        Backoff pauses = new Backoff(PERIOD, PERIOD);
        while (!finished && pauses.pause()) {
            tryToAdvance();
        }
    }

    private void tryToAdvance() {
        try {
            if (session.isConnected()) {
                advance();
            }
        } catch (DuckulaException | IllegalStateException failedOrClosed) {
            LOG.debug("The nodes in ZooKeeper cannot be restricted now.", failedOrClosed);
        }
    }

    private synchronized void advance() {
        if (!hadLogin && login.isPresent()) {
            showLoginAtOwnLocks();
            obstacle = null;
            hadLogin = true;
        }
        Root before = root;
        Stat stat = new Stat();
        List<ACL> acl = acl(marker, stat);
        if (acl != null && login.owns(acl)) {
            root = Root.RESTRICTED;
            obstacle = stat.getVersion() == 0 ? obstacle : null;
            if (createdOpenNodes.get() || (stat.getVersion() == 0 && !isWaiting())) {
                restrict(before);
            } else {
                finished = stat.getVersion() > 0;
            }
        } else if (!isWaiting() && begin(acl != null)) {
            restrict(before);
        }
    }

    private boolean isWaiting() {
        Obstacle current = obstacle;
        return current != null && obstacles.stands(current);
    }

    /** Whether the marker is now this login's. */
    private boolean begin(boolean replaceMarker) {
        if (!nodes.exist()) {
            root = Root.UNUSED;
            return false;
        }
        List<ACL> acl = acl(session.settings().root(), new Stat());
        if (acl == null || !login.owns(acl)) {
            root = Root.OPEN;
            Obstacle key = obstacles.ofKey();
            obstacle = key != null ? key : obstacles.ofProcess(false);
            if (obstacle != null) {
                return false;
            }
        }
        boolean created = session.call("restrict " + session.settings().root(), () -> {
            try {
                if (replaceMarker) {
                    session.client().delete().quietly().forPath(marker);
                }
                session.client().create().withACL(ZooDefs.Ids.CREATOR_ALL_ACL).forPath(marker);
                return true;
            } catch (KeeperException.NodeExistsException byAnotherSession) {
                return false;
            }
        });
        List<ACL> winner = created ? null : acl(marker, new Stat());
        if (created || (winner != null && login.owns(winner))) {
            root = Root.RESTRICTED;
            return true;
        }
        return false;
    }

    private void restrict(Root before) {
        nodes.restrict(getDefaultAcl(), login::owns);
        // A process of 4.0.0 that has the login goes on creating open nodes.
        obstacle = obstacles.ofProcess(true);
        if (obstacle == null) {
            session.call(
                    "restrict " + session.settings().root(),
                    () -> session.client().setData().forPath(marker, new byte[0]));
        }
        // An open node that was on its way during this pass is caught by the next.
        if (before == Root.RESTRICTED) {
            createdOpenNodes.set(false);
        }
        finished = obstacle == null && !createdOpenNodes.get();
    }

    /** Lets the others see that this process, which began without a key, would no longer be locked out. */
    private void showLoginAtOwnLocks() {
        List<String> locks =
                LockHolders.all(session).stream().map(LockHolders.Holder::path).toList();
        for (CuratorEvent lock : BulkRead.acls(session, locks).values()) {
            session.call("show the login", () -> {
                long own = session.client().getZookeeperClient().getZooKeeper().getSessionId();
                return lock.getStat().getEphemeralOwner() != own
                        ? lock.getStat()
                        : session.client().setACL().withACL(getDefaultAcl()).forPath(lock.getPath());
            });
        }
    }

    private @Nullable List<ACL> acl(String path, Stat stat) {
        return session.<@Nullable List<ACL>>call("use " + session.settings().root(), () -> {
            try {
                return session.client().getACL().storingStatIn(stat).forPath(path);
            } catch (KeeperException.NoNodeException absent) {
                return null;
            }
        });
    }
}
