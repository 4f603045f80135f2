package io.duckula.common.job;

import static java.util.Objects.requireNonNull;

import io.duckula.common.pipeline.SendPermit;
import io.duckula.common.zk.ZooKeeperCodes;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.plugin.RetriableException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.recipes.locks.InterProcessMutex;
import org.apache.curator.framework.recipes.locks.PredicateResults;
import org.apache.curator.framework.recipes.locks.StandardLockInternalsDriver;
import org.apache.curator.framework.state.ConnectionState;
import org.apache.curator.framework.state.ConnectionStateListener;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/**
 * A job's lock, held. Its {@link #permit} is open only while ZooKeeper has lately confirmed that, and {@link #write} is
 * the only way in which its holder changes the job's nodes. Once lost, it stays lost. Safe from any thread.
 *
 * <p>Requests go through the session that made the lock node rather than through Curator, which would block during an
 * outage, repeat transactions that may have landed, and carry on in a new session.
 */
final class JobLock implements AutoCloseable {
    /** Whether other processes may hold the lock at the same time. */
    enum Mode {
        EXCLUSIVE,
        SHARED
    }

    /** Requests that may throw what ZooKeeper throws. */
    interface Requests<T extends @Nullable Object> {
        T run(ZooKeeper zooKeeper) throws KeeperException, InterruptedException;
    }

    private static final long FOR_EVER_MILLIS = Long.MAX_VALUE;

    private final ZooKeeperSession session;
    private final JobNodes nodes;
    private final Contender contender;
    private final String path;
    private final ZooKeeper zooKeeper;
    private final SendPermit permit = SendPermit.closed();
    private final ConnectionStateListener listener = (client, state) -> connectionChanged(state);
    private volatile Runnable onChange = () -> {};
    private volatile boolean lost;
    private int suspensions;

    private JobLock(ZooKeeperSession session, JobNodes nodes, Contender contender, String path, ZooKeeper zooKeeper) {
        this.session = session;
        this.nodes = nodes;
        this.contender = contender;
        this.path = path;
        this.zooKeeper = zooKeeper;
    }

    /** Takes the lock if it is free, else returns null. */
    static @Nullable JobLock tryAcquire(ZooKeeperSession session, JobNodes nodes, Contender contender, Mode mode) {
        return acquire(session, nodes, contender, mode, 0, () -> {});
    }

    /**
     * Waits for the lock until the thread is interrupted. It stays in {@link Contender#queue} without a gap, which a
     * scheduler would take for its death.
     *
     * @param onRefusal called on this thread each time that the lock turns out to be held
     */
    static JobLock acquire(
            ZooKeeperSession session, JobNodes nodes, Contender contender, Mode mode, Runnable onRefusal) {
        return requireNonNull(acquire(session, nodes, contender, mode, FOR_EVER_MILLIS, onRefusal));
    }

    private static @Nullable JobLock acquire(
            ZooKeeperSession session,
            JobNodes nodes,
            Contender contender,
            Mode mode,
            long waitMillis,
            Runnable onRefusal) {
        CuratorFramework client = session.client();
        return session.<@Nullable JobLock>call("take the lock of " + nodes.name(), () -> {
            Mutex mutex = new Mutex(client, nodes.lock(), contender, new Driver(mode, onRefusal));
            try {
                if (!mutex.acquire(waitMillis, TimeUnit.MILLISECONDS)) {
                    return null;
                }
            } catch (KeeperException.NoNodeException ourNodeExpired) {
                throw new KeeperException.SessionExpiredException();
            }
            JobLock lock = new JobLock(
                    session,
                    nodes,
                    contender,
                    mutex.path(),
                    client.getZookeeperClient().getZooKeeper());
            client.getConnectionStateListenable().addListener(lock.listener);
            return lock;
        });
    }

    ZooKeeperSession session() {
        return session;
    }

    /** Whether the session that took the lock still lasts, so that its other ephemeral nodes do. */
    boolean hasSession() {
        return zooKeeper.getState().isAlive();
    }

    JobNodes nodes() {
        return nodes;
    }

    /** The lock node, which no other holder ever has. */
    String path() {
        return path;
    }

    Contender contender() {
        return contender;
    }

    SendPermit permit() {
        return permit;
    }

    boolean isLost() {
        return lost;
    }

    /** Sets what is called, and must not block, when the lock is lost or the connection has come back. */
    void onChange(Runnable action) {
        onChange = action;
    }

    /**
     * Has ZooKeeper confirm the lock, and opens the permit for less time than the session is then sure to last.
     *
     * @throws RetriableException if it cannot be reached, or the lock is lost
     */
    void confirm() {
        int suspensionsBefore = suspensions();
        long askedAtNanos = System.nanoTime();
        Stat node =
                this.<@Nullable Stat>call("confirm the lock of " + nodes.name(), client -> client.exists(path, false));
        if (node == null || node.getEphemeralOwner() != zooKeeper.getSessionId()) {
            throw lose();
        }
        synchronized (this) {
            if (suspensions == suspensionsBefore) {
                permit.openUntil(askedAtNanos + sessionTimeout().toNanos() * 2 / 3);
            }
        }
    }

    /** The timeout that ZooKeeper granted. */
    Duration sessionTimeout() {
        return Duration.ofMillis(session.client().getZookeeperClient().getLastNegotiatedSessionTimeoutMs());
    }

    /**
     * Runs requests, and fails at once during an outage.
     *
     * @param purpose completes "Cannot ..."
     */
    <T extends @Nullable Object> T call(String purpose, Requests<T> requests) {
        if (lost) {
            throw lose();
        }
        return session.call(purpose, () -> {
            if (!session.isConnected()) {
                throw new KeeperException.ConnectionLossException();
            }
            try {
                return requests.run(zooKeeper);
            } catch (KeeperException.SessionExpiredException expired) {
                throw lose();
            }
        });
    }

    /**
     * Commits what {@code plan} returns, in one transaction that checks the lock node. The plan is made from the nodes as
     * they are, and made again if they turn out to have changed: an earlier write may land although its answer was lost.
     */
    void write(String purpose, Requests<List<Op>> plan) {
        while (!call(purpose, client -> commit(plan.run(client)))) {
            confirm();
        }
    }

    /**
     * Stores what a change makes of one node's data, as {@link #write} does, and returns that. The change is given null if
     * there is no node, and returns null to store nothing.
     */
    byte @Nullable [] update(String purpose, String node, UnaryOperator<byte @Nullable []> change) {
        AtomicReference<byte @Nullable []> stored = new AtomicReference<>();
        write(purpose, client -> {
            Stat stat = new Stat();
            byte[] before = NodeOperations.read(client, node, stat);
            byte[] after = change.apply(before);
            stored.set(after);
            if (after == null) {
                return List.of();
            }
            return List.of(
                    before == null ? NodeOperations.create(node, after) : Op.setData(node, after, stat.getVersion()));
        });
        return stored.get();
    }

    /** A node's data, or null if there is no such node. {@code what} names it for an error. */
    byte @Nullable [] read(String what, String node) {
        return call("read " + what, client -> Optional.ofNullable(NodeOperations.read(client, node, new Stat())))
                .orElse(null);
    }

    private boolean commit(List<Op> operations) throws KeeperException, InterruptedException {
        if (operations.isEmpty()) {
            return true;
        }
        List<Op> fenced = new ArrayList<>(List.of(Op.check(path, -1)));
        operations.forEach(step -> fenced.add(NodeOperations.withAcl(step, session)));
        try {
            zooKeeper.multi(fenced);
            return true;
        } catch (KeeperException.NoNodeException
                | KeeperException.NodeExistsException
                | KeeperException.BadVersionException outdated) {
            return false;
        }
    }

    /** Releases the lock at once or, during an outage, as soon as ZooKeeper is back. */
    @Override
    public void close() {
        onChange(() -> {});
        session.client().getConnectionStateListenable().removeListener(listener);
        try {
            call("release the lock of " + nodes.name(), client -> {
                try {
                    client.delete(path, -1);
                    return true;
                } catch (KeeperException.NoNodeException alreadyGone) {
                    return false;
                }
            });
        } catch (RetriableException unreachable) {
            session.deleteInBackground("release the lock of " + nodes.name(), path);
        } finally {
            markLost();
        }
    }

    private void connectionChanged(ConnectionState state) {
        if (state.isConnected()) {
            onChange.run();
        } else if (state == ConnectionState.LOST && !zooKeeper.getState().isConnected()) {
            markLost();
        } else {
            suspend();
        }
    }

    private synchronized int suspensions() {
        return suspensions;
    }

    private synchronized void suspend() {
        suspensions++;
        permit.close();
    }

    private void markLost() {
        lost = true;
        suspend();
        onChange.run();
    }

    private RetriableException lose() {
        if (!lost) {
            markLost();
        }
        return new RetriableException(
                ZooKeeperCodes.LOCK_LOST,
                "This process no longer holds the lock of " + nodes.name() + ".",
                "Its ZooKeeper session expired, or the job was deleted; `duckula status` shows who holds it now.");
    }

    /** Grants the lock as its mode does, and reports each refusal. */
    private static final class Driver extends StandardLockInternalsDriver {
        private final StandardLockInternalsDriver delegate;
        private final Runnable onRefusal;

        Driver(Mode mode, Runnable onRefusal) {
            this.delegate = mode == Mode.SHARED ? new SharedLockDriver() : new StandardLockInternalsDriver();
            this.onRefusal = onRefusal;
        }

        @Override
        public String createsTheLock(CuratorFramework client, String path, byte[] data) throws Exception {
            return delegate.createsTheLock(client, path, data);
        }

        @Override
        public PredicateResults getsTheLock(CuratorFramework client, List<String> children, String own, int maxLeases)
                throws Exception {
            PredicateResults result = delegate.getsTheLock(client, children, own, maxLeases);
            if (!result.getsTheLock()) {
                onRefusal.run();
            }
            return result;
        }
    }

    /** Curator's lock, with a node that names its owner. */
    private static final class Mutex extends InterProcessMutex {
        private final Contender contender;

        Mutex(CuratorFramework client, String path, Contender contender, Driver driver) {
            super(client, path, driver);
            this.contender = contender;
        }

        @Override
        protected byte[] getLockNodeBytes() {
            return contender.toBytes();
        }

        String path() {
            return getLockPath();
        }
    }
}
