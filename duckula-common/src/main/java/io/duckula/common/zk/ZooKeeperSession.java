package io.duckula.common.zk;

import io.duckula.common.Backoff;
import io.duckula.common.DaemonThreads;
import io.duckula.common.MachineCodes;
import io.duckula.common.StoredValue;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.RetriableException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.RetryOneTime;
import org.apache.curator.utils.ZKPaths;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.ConnectStringParser;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A connection to ZooKeeper, which Curator re-establishes for as long as it is open. Safe from any thread. */
public final class ZooKeeperSession implements NodeReader, AutoCloseable {
    public static final int ANY_VERSION = -1;
    public static final int ABSENT = -2;

    private static final Logger LOG = LoggerFactory.getLogger(ZooKeeperSession.class);
    private static final int FIRST_WAIT_MILLIS = 1500;
    private static final int RETRY_PAUSE_MILLIS = 200;

    private final ZooKeeperSettings settings;
    private final CuratorFramework client;
    private final ZooKeeperPaths layout;
    private final SessionLogin login;
    private final NodeAccess access;

    /** Wakes those that wait for a lock. Curator's own would keep its thread after the session is closed. */
    private final ExecutorService notifier = new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            DaemonThreads.named("ZooKeeper notifier"),
            new ThreadPoolExecutor.DiscardPolicy());

    private ZooKeeperSession(ZooKeeperSettings settings) {
        this.settings = settings;
        this.layout = new ZooKeeperPaths(settings.root());
        this.login = new SessionLogin(settings);
        this.access = new NodeAccess(this, login);
        this.client = CuratorFrameworkFactory.builder()
                .zookeeperFactory(login)
                .aclProvider(access)
                .connectString(settings.address())
                .sessionTimeoutMs((int) settings.sessionTimeout().toMillis())
                .connectionTimeoutMs((int) settings.connectionTimeout().toMillis())
                .retryPolicy(new RetryOneTime(RETRY_PAUSE_MILLIS))
                // The addresses that servers know each other by are often unreachable from a client.
                .ensembleTracker(false)
                .defaultData(new byte[0])
                .runSafeService(notifier)
                .build();
    }

    /**
     * Connects, and returns once ZooKeeper has answered.
     *
     * @throws RetriableException if it does not
     * @throws FatalException if the root is restricted to another login, or the server is too old
     */
    public static ZooKeeperSession open(ZooKeeperSettings settings) {
        ZooKeeperSession session = new ZooKeeperSession(settings);
        try {
            session.client.start();
            if (!session.call("connect", session::awaitConnection)) {
                throw session.unreachable("connect", null);
            }
            session.call("connect", session::checkVersion);
            session.access.start();
            return session;
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
    }

    /** Waits out the whole timeout only if something listens, so that a wrong address fails quickly. */
    private boolean awaitConnection() throws InterruptedException {
        return client.blockUntilConnected(FIRST_WAIT_MILLIS, TimeUnit.MILLISECONDS)
                || (new ConnectStringParser(settings.address())
                                .getServerAddresses().stream().anyMatch(ZooKeeperSession::listens)
                        && client.blockUntilConnected(
                                (int) settings.connectionTimeout().toMillis(), TimeUnit.MILLISECONDS));
    }

    /** ZooKeeper tells clients no version. This request came with 3.6, as did the reads in bulk and the persistent watches. */
    private boolean checkVersion() throws Exception {
        try {
            client.getZookeeperClient().getZooKeeper().getEphemerals(settings.root());
            return true;
        } catch (KeeperException.ConnectionLossException unanswered) {
            // Curator connects again for the requests that follow.
            return false;
        }
    }

    private static boolean listens(InetSocketAddress server) {
        try (Socket socket = new Socket()) {
            socket.connect(new InetSocketAddress(server.getHostString(), server.getPort()), FIRST_WAIT_MILLIS);
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    /** The client. It has no namespace: take paths from {@link #layout}. */
    public CuratorFramework client() {
        return client;
    }

    public ZooKeeperPaths layout() {
        return layout;
    }

    public ZooKeeperSettings settings() {
        return settings;
    }

    /** Whether ZooKeeper answers. It returns at once, whereas a request to one that is down waits for its timeout. */
    public boolean isConnected() {
        return client.getZookeeperClient().isConnected();
    }

    /** The ACL for a node that is created without Curator. */
    public List<ACL> aclFor(String path) {
        return access.getAclForPath(path);
    }

    /** A warning that says why nodes are still open to anyone; empty if none is, or if the login is {@code none}. */
    public Optional<Finding> whyOpen() {
        return Optional.ofNullable(access.whyOpen());
    }

    /** Logs {@link #whyOpen}, as a job or a console does when it starts. */
    public void warnIfOpen() {
        whyOpen().ifPresent(why -> LOG.warn("{}", why.code().label(why.message() + " " + why.cure())));
    }

    void refreshLogin() {
        access.refreshLogin();
    }

    void moveToNextLogin() {
        access.moveToNextLogin();
    }

    /** Whether some machine is known to have a secret key: a secret is stored, or a console has run. */
    public boolean showsAKey() {
        return access.showsAKey();
    }

    /**
     * Runs requests, and turns Curator's checked exceptions into ours. The requests catch those that they expect.
     *
     * @param purpose completes "Cannot ...", as in "read the specs"
     * @throws RetriableException if ZooKeeper cannot be reached, or the thread is interrupted
     * @throws FatalException if ZooKeeper refuses
     */
    public <T extends @Nullable Object> T call(String purpose, Callable<T> requests) {
        try {
            return requests.call();
        } catch (KeeperException e) {
            throw switch (e.code()) {
                case CONNECTIONLOSS, SESSIONEXPIRED, SESSIONMOVED, OPERATIONTIMEOUT, REQUESTTIMEOUT, THROTTLEDOP ->
                    unreachable(purpose, e);
                case UNIMPLEMENTED ->
                    new FatalException(
                            ZooKeeperCodes.VERSION,
                            "Cannot " + purpose + ": ZooKeeper at " + settings.address() + " is older than 3.6.",
                            "Upgrade it: duckula needs ZooKeeper 3.6 or later.",
                            e);
                case NOAUTH -> login.refused(purpose, e);
                default ->
                    new FatalException(
                            ZooKeeperCodes.REFUSED,
                            "Cannot " + purpose + ": ZooKeeper at " + settings.address() + " refused (" + e.getMessage()
                                    + ").",
                            "Check that " + settings.root() + " is the right root path and that its ACLs allow this.",
                            e);
            };
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new RetriableException(
                    MachineCodes.INTERRUPTED, "Cannot " + purpose + ": interrupted.", "Try again.", e);
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw unreachable(purpose, e);
        }
    }

    @Override
    public byte @Nullable [] read(String path) {
        return read(path, new Stat());
    }

    /** As {@link #read(String)}, and fills in the stat of a node that exists. */
    public byte @Nullable [] read(String path, Stat stat) {
        return this.<byte @Nullable []>call("read " + path, () -> {
            try {
                return client.getData().storingStatIn(stat).forPath(path);
            } catch (KeeperException.NoNodeException e) {
                return null;
            }
        });
    }

    /** Writes a node that has this version, or creates one that is {@link #ABSENT}. False if it is not so, or its parent has gone. */
    public boolean compareAndSet(String purpose, String path, int version, byte[] data) {
        return call(purpose, () -> {
            try {
                if (version == ABSENT) {
                    client.create().forPath(path, data);
                } else {
                    client.setData().idempotent().withVersion(version).forPath(path, data);
                }
                return true;
            } catch (KeeperException.BadVersionException
                    | KeeperException.NodeExistsException
                    | KeeperException.NoNodeException overtaken) {
                return false;
            }
        });
    }

    /**
     * Stores what a change makes of a node's data, and runs it again if another writer came first. The change is given null if
     * there is no node, and returns null to store nothing. Nothing is stored if the node's parent has gone.
     */
    public void update(String purpose, String path, UnaryOperator<byte @Nullable []> change) {
        boolean done;
        do {
            Stat stat = new Stat();
            byte[] before = read(path, stat);
            byte[] after = change.apply(before);
            done = after == null
                    || compareAndSet(purpose, path, before == null ? ABSENT : stat.getVersion(), after)
                    || stat(ZKPaths.getPathAndNode(path).getPath()) == null;
        } while (!done);
    }

    /** One node, which is created with its parent when it is first written. */
    public StoredValue value(String parent, String name) {
        String path = ZKPaths.makePath(parent, name);
        return new StoredValue() {
            @Override
            public byte @Nullable [] read() {
                return ZooKeeperSession.this.read(path);
            }

            @Override
            public void update(UnaryOperator<byte @Nullable []> change) {
                ZooKeeperSession.this.update("store " + path, path, before -> {
                    byte[] after = change.apply(before);
                    if (before == null && after != null) {
                        ensure(parent);
                    }
                    return after;
                });
            }
        };
    }

    /** Deletes a node if it exists. False if it has another version than this, unless that is {@link #ANY_VERSION}. */
    public boolean delete(String purpose, String path, int version) {
        return call(purpose, () -> {
            try {
                client.delete().quietly().withVersion(version).forPath(path);
                return true;
            } catch (KeeperException.BadVersionException overtaken) {
                return false;
            }
        });
    }

    @Override
    public List<String> children(String path) {
        return call("list " + path, () -> {
            try {
                return client.getChildren().forPath(path).stream().sorted().toList();
            } catch (KeeperException.NoNodeException e) {
                return List.of();
            }
        });
    }

    /** A node's stat, or null if there is no such node. */
    public @Nullable Stat stat(String path) {
        return this.<@Nullable Stat>call(
                "read " + path, () -> client.checkExists().forPath(path));
    }

    /** Returns at once; Curator keeps trying until the node has gone. */
    public void deleteInBackground(String purpose, String path) {
        call(
                purpose,
                () -> client.delete().quietly().guaranteed().inBackground().forPath(path));
    }

    /** Creates a persistent node and its parents, unless it exists. */
    public void ensure(String path) {
        call("create " + path, () -> {
            try {
                return client.create().creatingParentsIfNeeded().forPath(path);
            } catch (KeeperException.NodeExistsException e) {
                return path;
            }
        });
    }

    private RetriableException unreachable(String purpose, @Nullable Exception cause) {
        return new RetriableException(
                ZooKeeperCodes.UNREACHABLE,
                "Cannot " + purpose + ": ZooKeeper at " + settings.address() + " does not answer.",
                "Check that it runs, and the address in --zk, the variable zk or conf/zk.properties.",
                cause);
    }

    /** As {@link #close}, for a process that is about to exit. It leaves out the 100 ms that the client sleeps once the session has ended. */
    public void closeBeforeExit() {
        ZooKeeper zooKeeper =
                isConnected() ? call("close the session", client.getZookeeperClient()::getZooKeeper) : null;
        CompletableFuture<Void> closed =
                CompletableFuture.runAsync(this::close, work -> DaemonThreads.start("ZooKeeper closer", work));
        new Backoff(Duration.ofMillis(2), Duration.ofMillis(10))
                .await(
                        () -> closed.isDone()
                                || (zooKeeper != null && !zooKeeper.getState().isAlive()),
                        settings.sessionTimeout());
    }

    @Override
    public void close() {
        try {
            access.stop();
        } finally {
            client.close();
            notifier.shutdown();
        }
    }
}
