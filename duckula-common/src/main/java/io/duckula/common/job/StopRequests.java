package io.duckula.common.job;

import io.duckula.common.zk.StoredJson;
import io.duckula.common.zk.ZooKeeperSession;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.curator.framework.api.CuratorEvent;
import org.apache.curator.framework.state.ConnectionStateListener;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.data.Stat;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets anyone who reaches ZooKeeper ask a job's process to stop cleanly, wherever it runs and whoever started it. A
 * process heeds only what is asked after it began to watch, so an old request cannot hit a new process with the same pid.
 */
final class StopRequests implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StopRequests.class);
    private static final StoredJson<Request> STORED = new StoredJson<>(Request.class, 1);

    private final ZooKeeperSession session;
    private final JobNodes nodes;
    private final Contender self;
    private final Runnable stop;
    private final long beganAt;
    private final Watcher watcher = event -> {
        if (event.getType() != Watcher.Event.EventType.None) {
            renew();
        }
    };
    private final ConnectionStateListener listener = (client, state) -> {
        if (state.isConnected()) {
            renew();
        }
    };
    private volatile boolean closed;

    record Request(List<Contender> processes) {}

    private StopRequests(ZooKeeperSession session, JobNodes nodes, Contender self, Runnable stop) {
        this.session = session;
        this.nodes = nodes;
        this.self = self;
        this.stop = stop;
        this.beganAt = session.call("read the stop requests of " + nodes.name(), () -> {
            Stat node = session.client().checkExists().forPath(nodes.stopRequest());
            return node == null ? 0L : node.getMzxid();
        });
    }

    /** Until closed, calls {@code stop}, which must not block, when this process is asked. */
    static StopRequests watch(ZooKeeperSession session, JobNodes nodes, Contender self, Runnable stop) {
        StopRequests requests = new StopRequests(session, nodes, self, stop);
        session.client().getConnectionStateListenable().addListener(requests.listener);
        requests.renew();
        return requests;
    }

    /** Asks these processes, and keeps the earlier requests to those that are still at the lock. */
    static void add(ZooKeeperSession session, JobNodes nodes, Collection<Contender> processes) {
        session.update("ask " + nodes.name() + " to stop", nodes.stopRequest(), stored -> {
            Set<Contender> all = new LinkedHashSet<>(stored == null ? List.of() : read(stored, nodes));
            all.retainAll(Set.copyOf(Contender.queue(session, nodes).values()));
            all.addAll(processes);
            return STORED.write(new Request(List.copyOf(all)));
        });
    }

    private static List<Contender> read(byte[] data, JobNodes nodes) {
        return STORED.read(data, "the stop requests of " + nodes.name()).processes();
    }

    /** ZooKeeper answers in order, so a change is either read here or sets off the watcher. */
    private void renew() {
        if (!closed) {
            session.call("watch the stop requests of " + nodes.name(), () -> {
                session.client()
                        .checkExists()
                        .usingWatcher(watcher)
                        .inBackground()
                        .forPath(nodes.stopRequest());
                session.client()
                        .getData()
                        .inBackground((client, answer) -> heed(answer))
                        .forPath(nodes.stopRequest());
                return true;
            });
        }
    }

    private void heed(CuratorEvent answer) {
        if (!closed
                && answer.getResultCode() == KeeperException.Code.OK.intValue()
                && answer.getStat().getMzxid() > beganAt
                && read(answer.getData(), nodes).contains(self)) {
            LOG.info("{} was asked to stop.", nodes.name());
            close();
            stop.run();
        }
    }

    @Override
    public void close() {
        closed = true;
        session.client().getConnectionStateListenable().removeListener(listener);
    }
}
