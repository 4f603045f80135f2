package io.duckula.common.job;

import static java.util.Objects.requireNonNull;

import io.duckula.common.zk.BulkRead;
import io.duckula.common.zk.StoredJson;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.plugin.FatalException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.api.transaction.CuratorOp;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/** Whether one job should run, and who runs it. Safe from any thread. */
public final class JobControl {
    /** Holds the id that the scheduler gave a process, by which it knows that process at the lock. */
    public static final String LAUNCH_VARIABLE = "DUCKULA_LAUNCH";

    private static final StoredJson<Order> STORED = new StoredJson<>(Order.class, 1);

    private final ZooKeeperSession session;
    private final JobNodes nodes;

    /**
     * The wish that a job run.
     *
     * @param after the lock node of a run that had failed or finished before, whose end therefore does not count
     */
    record Order(String id, String after) {
        @Nullable
        JobState endedAs(StoredStatus last) {
            return hasEnded(last) && !last.lockNode().equals(after) ? last.state() : null;
        }
    }

    /**
     * A process at the job's lock.
     *
     * @param launch the id that the scheduler gave it; null if it was run by hand
     */
    public record Presence(Contender process, @Nullable String launch) {
        /** False for a command that only keeps the job out. */
        public boolean runsTheJob() {
            return process.runsTheJob();
        }
    }

    /**
     * What a scheduler must know of a job.
     *
     * @param order changes with each start; null if the job is not started
     * @param ended {@code FAILED} or {@code FINISHED} if a run has ended so since that start, else null
     */
    public record Sighting(@Nullable String order, @Nullable JobState ended, List<Presence> processes) {}

    /** {@code kind} is the lower-case name, such as {@code task}. */
    public JobControl(ZooKeeperSession session, String kind, String id) {
        this.session = session;
        this.nodes = new JobNodes(session.layout(), kind, id);
    }

    /** Those of the jobs that are started and have not finished since. One whose nodes are damaged counts as started. */
    public static Set<JobControl> started(ZooKeeperSession session, Collection<JobControl> jobs) {
        Map<String, byte[]> orders =
                BulkRead.of(session, jobs.stream().map(job -> job.nodes.order()).toList());
        List<JobControl> ordered = jobs.stream()
                .filter(job -> orders.containsKey(job.nodes.order()))
                .toList();
        Map<String, byte[]> reports = BulkRead.of(
                session, ordered.stream().map(job -> job.nodes.status()).toList());
        return ordered.stream()
                .filter(job -> !job.hasFinished(
                        requireNonNull(orders.get(job.nodes.order())), reports.get(job.nodes.status())))
                .collect(Collectors.toSet());
    }

    public boolean isStarted() {
        return !started(session, List.of(this)).isEmpty();
    }

    private boolean hasFinished(byte[] order, byte @Nullable [] report) {
        try {
            return order(order).endedAs(StoredStatus.read(report, nodes)) == JobState.FINISHED;
        } catch (FatalException damaged) {
            return false;
        }
    }

    /** Has the job run from now on, whatever became of it before. Does nothing if its spec is gone. */
    public void start() {
        StoredStatus last = StoredStatus.read(session.read(nodes.status()), nodes);
        byte[] order = STORED.write(new Order(UUID.randomUUID().toString(), hasEnded(last) ? last.lockNode() : ""));
        String spec = session.layout().spec(nodes.kind(), nodes.id());
        session.call("start " + nodes.name(), () -> {
            CuratorFramework client = session.client();
            while (client.checkExists().forPath(spec) != null) {
                session.ensure(session.layout().job(nodes.kind(), nodes.id()));
                CuratorOp write = client.checkExists().forPath(nodes.order()) == null
                        ? client.transactionOp().create().forPath(nodes.order(), order)
                        : client.transactionOp().setData().forPath(nodes.order(), order);
                if (commit(client.transactionOp().check().forPath(spec), write)) {
                    return true;
                }
            }
            return false;
        });
    }

    private boolean commit(CuratorOp... operations) throws Exception {
        try {
            session.client().transaction().forOperations(operations);
            return true;
        } catch (KeeperException.NoNodeException | KeeperException.NodeExistsException outdated) {
            return false;
        }
    }

    /** Takes back any start, and asks every process that runs the job or stands by to stop. */
    public void stop() {
        session.delete("stop " + nodes.name(), nodes.order(), ZooKeeperSession.ANY_VERSION);
        askToStop(processes().stream()
                .filter(Presence::runsTheJob)
                .map(Presence::process)
                .toList());
    }

    /** Takes back the start that a {@link Sighting} named, but not a later one. */
    public void fulfil(String order) {
        Stat node = new Stat();
        byte[] stored = session.read(nodes.order(), node);
        if (stored != null && order(stored).id().equals(order)) {
            session.delete("mark " + nodes.name() + " as done", nodes.order(), node.getVersion());
        }
    }

    /** Has these processes stop cleanly, as soon as they hear from ZooKeeper. */
    public void askToStop(Collection<Contender> processes) {
        if (!processes.isEmpty()) {
            StopRequests.add(session, nodes, processes);
        }
    }

    /** Takes the lock from a launch whose process is known to have ended, which ZooKeeper would notice only with its session's end. */
    public void evict(String launch) {
        LockNodeData.all(session, nodes).forEach((path, node) -> {
            if (launch.equals(node.launch())) {
                session.delete("free the lock of " + nodes.name(), path, ZooKeeperSession.ANY_VERSION);
            }
        });
    }

    /** Whether one of these nodes was written after the job's last report. */
    public boolean changedSinceLastReport(Collection<String> paths) {
        Stat report = session.stat(nodes.status());
        return report != null
                && paths.stream()
                        .flatMap(path -> Stream.ofNullable(session.stat(path)))
                        .anyMatch(node -> node.getMzxid() > report.getMzxid());
    }

    /** Everyone who holds the lock or waits for it, in no order. */
    public List<Presence> processes() {
        return LockNodeData.all(session, nodes).values().stream()
                .map(node -> new Presence(
                        new Contender(node.host(), node.pid(), node.command(), node.http()), node.launch()))
                .toList();
    }

    /** Has the watcher called once, when the job is next started or stopped, or a process comes or goes. */
    public void watch(Watcher watcher) {
        session.call("watch " + nodes.name(), () -> {
            CuratorFramework client = session.client();
            client.checkExists().usingWatcher(watcher).forPath(nodes.order());
            try {
                if (client.checkExists().usingWatcher(watcher).forPath(nodes.lock()) != null) {
                    client.getChildren().usingWatcher(watcher).forPath(nodes.lock());
                }
                return true;
            } catch (KeeperException.NoNodeException whichSetsOffTheWatcher) {
                return false;
            }
        });
    }

    public Sighting look() {
        // A job reports before it lets go of the lock, so in this order an end never looks like a death.
        List<Presence> processes = processes();
        byte[] stored = session.read(nodes.order());
        if (stored == null) {
            return new Sighting(null, null, processes);
        }
        Order order = order(stored);
        return new Sighting(
                order.id(), order.endedAs(StoredStatus.read(session.read(nodes.status()), nodes)), processes);
    }

    private Order order(byte[] data) {
        return STORED.read(data, "the order to run " + nodes.name());
    }

    private static boolean hasEnded(StoredStatus report) {
        return report.state() == JobState.FAILED || report.state() == JobState.FINISHED;
    }
}
