package io.duckula.scheduler;

import io.duckula.common.Installation;
import io.duckula.common.fleet.Assignment;
import io.duckula.common.fleet.Assignments;
import io.duckula.common.spec.DumpSpec;
import io.duckula.common.spec.JobSpec;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.ServerSpec;
import io.duckula.common.spec.Spec;
import io.duckula.common.spec.SpecDocument;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.InvalidInputException;
import io.duckula.scheduler.launch.Launcher;
import io.duckula.scheduler.launch.Workload;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.zookeeper.Watcher;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One spell as the leader. It begins with nothing but what ZooKeeper holds, and one thread runs it. */
final class LeaderTerm implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LeaderTerm.class);

    /** Only for timers: whatever changes in ZooKeeper or on a server begins a round at once. */
    private static final Duration LONGEST_REST = Duration.ofMillis(500);

    private final SpecStore specs;
    private final ZooKeeperSession session;
    private final Assignments assignments;
    private final ServerNodes serverNodes;
    private final String leaderNode;
    private final long beganAtNanos = System.nanoTime();
    private final BlockingQueue<Runnable> events = new LinkedBlockingQueue<>();
    private final ServerPool stations;
    private final Map<Workload, Reconciler> keepers = new LinkedHashMap<>();
    private final Map<SpecKey, Spec> known = new HashMap<>();
    private final Map<SpecKey, SpecDocument> documents = new HashMap<>();
    private final Set<SpecKey> unreadable = new HashSet<>();
    private final Set<String> assignedByALaterRelease;
    private final Watcher specsWatcher = watcher(() -> specsAreStale = true);
    private boolean specsAreStale = true;

    LeaderTerm(
            SpecStore specs,
            Installation installation,
            StartPattern pattern,
            Function<ServerSpec, Launcher> launchers,
            String leaderNode) {
        this.specs = specs;
        this.session = specs.session();
        this.assignments = new Assignments(session);
        this.assignedByALaterRelease = assignments.inALaterFormat();
        this.serverNodes = new ServerNodes(session);
        this.leaderNode = leaderNode;
        this.stations = new ServerPool(
                pattern,
                server -> new ServerHandle(
                        server,
                        Launchers.machine(server, installation),
                        launchers.apply(server),
                        events::add,
                        serverNodes));
        assignments
                .all()
                .forEach((name, stored) ->
                        Workload.named(name).ifPresent(work -> keepers.put(work, Reconciler.of(work, stored, this))));
    }

    /** Acts on all that is known, then waits briefly for news. */
    void round() throws InterruptedException {
        if (specsAreStale) {
            specsAreStale = false;
            readSpecs();
        }
        Map<String, Integer> loads = new HashMap<>();
        keepers.values()
                .forEach(keeper -> keeper.posting()
                        .current()
                        .ifPresent(process -> loads.merge(process.server(), 1, Integer::sum)));
        stations.survey(loads);
        keepers.forEach(this::step);
        keepers.entrySet()
                .removeIf(work -> !documents.containsKey(work.getKey().job())
                        && work.getValue().posting().isIdle());
        for (Runnable event = events.poll(LONGEST_REST.toMillis(), TimeUnit.MILLISECONDS);
                event != null;
                event = events.poll()) {
            event.run();
        }
    }

    /** What cannot be read, as after a later release has stored it, is left as it is. */
    private void step(Workload work, Reconciler keeper) {
        JobPlacement posting = keeper.posting();
        if (unreadable.contains(work.job())
                || posting.current()
                        .filter(process -> unreadable.contains(new SpecKey(Kind.SERVER, process.server())))
                        .isPresent()) {
            giveUp(
                    posting,
                    "This console cannot read its spec or its server's. Upgrade the console, or apply them again.");
            return;
        }
        try {
            if (known.get(work.job()) instanceof JobSpec job) {
                keeper.keep(job);
            } else {
                posting.forget();
            }
            posting.settle();
        } catch (FatalException | InvalidInputException e) {
            giveUp(posting, e.describe());
        }
    }

    private static void giveUp(JobPlacement posting, String reason) {
        posting.showProblem(reason);
        posting.save();
    }

    private void readSpecs() {
        session.call("watch the specs", () -> {
            session.client()
                    .checkExists()
                    .usingWatcher(specsWatcher)
                    .forPath(session.layout().specs());
            return true;
        });
        serverNodes.watchDrained(specsWatcher);
        Set<SpecKey> present = new HashSet<>();
        Stream.of(Kind.values())
                .filter(kind -> kind.isJob() || kind == Kind.SERVER || kind == Kind.PLUGIN)
                .flatMap(kind -> specs.keys(kind).stream())
                .filter(this::read)
                .forEach(present::add);
        known.keySet().stream()
                .filter(key -> key.kind() == Kind.SERVER && !present.contains(key))
                .forEach(key -> serverNodes.forget(key.id()));
        known.keySet().retainAll(present);
        documents.keySet().retainAll(present);
        unreadable.retainAll(present);
        stations.update(
                known.values().stream()
                        .filter(ServerSpec.class::isInstance)
                        .map(ServerSpec.class::cast)
                        .toList(),
                unreadable.stream().anyMatch(key -> key.kind() == Kind.SERVER),
                serverNodes.drained());
        for (SpecKey key : new TreeSet<>(present)) {
            if (key.kind().isJob()) {
                keep(Workload.run(key));
            }
            if (known.get(key) instanceof DumpSpec dump && dump.schedules().verify() != null) {
                keep(new Workload(key, Workload.Action.VERIFY));
            }
        }
        keepers.values().forEach(keeper -> keeper.posting().specsChanged());
    }

    private void keep(Workload work) {
        if (!assignedByALaterRelease.contains(work.name())) {
            keepers.computeIfAbsent(work, unused -> Reconciler.of(work, Assignment.NONE, this));
        }
    }

    /** False if the spec has just been deleted. */
    private boolean read(SpecKey key) {
        try {
            SpecDocument document = specs.find(key);
            if (document != null && (!document.equals(documents.put(key, document)) || unreadable.contains(key))) {
                known.put(key, document.read(specs.secrets()).spec());
                unreadable.remove(key);
            }
            return document != null;
        } catch (FatalException | InvalidInputException e) {
            if (unreadable.add(key)) {
                LOG.warn("The scheduler leaves {} alone. {}", key, e.describe());
            }
            documents.putIfAbsent(key, new SpecDocument(key, Map.of()));
            return true;
        }
    }

    /** A watcher that has the action run on the scheduler's thread. */
    Watcher watcher(Runnable action) {
        return event -> events.add(action);
    }

    SpecStore specs() {
        return specs;
    }

    ServerPool stations() {
        return stations;
    }

    Duration age() {
        return Duration.ofNanos(System.nanoTime() - beganAtNanos);
    }

    /** The specs that a cluster copies into a release: the server's own, and the plugins'. */
    List<SpecDocument> copiedInto(ServerHandle station) {
        return documents.values().stream()
                .filter(document -> document.key().kind() == Kind.PLUGIN
                        || document.key().equals(station.spec().key()))
                .sorted(Comparator.comparing(SpecDocument::key))
                .toList();
    }

    void store(Workload work, Assignment assignment) {
        assignments.put(work.name(), assignment, leaderNode);
    }

    @Override
    public void close() {
        stations.close();
    }
}
