package io.duckula.scheduler;

import io.duckula.common.Installation;
import io.duckula.common.fleet.Assignment;
import io.duckula.common.fleet.Assignments;
import io.duckula.common.spec.DumpSpec;
import io.duckula.common.spec.JobSpec;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.Resources;
import io.duckula.common.spec.ServerSpec;
import io.duckula.common.spec.Spec;
import io.duckula.common.spec.SpecDocument;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.InvalidInputException;
import io.duckula.scheduler.launch.Launch;
import io.duckula.scheduler.launch.Launcher;
import io.duckula.scheduler.launch.Workload;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.zookeeper.Watcher;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The control loop for one term of leadership. It rebuilds all of its state from ZooKeeper, and runs on one thread. */
final class LeaderTerm implements JobPlacement.Context, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LeaderTerm.class);

    /** This only drives timeouts and schedules. A change in ZooKeeper or on a server wakes the loop at once. */
    private static final Duration RESYNC_PERIOD = Duration.ofMillis(500);

    private final SpecStore specs;
    private final ZooKeeperSession session;
    private final Assignments assignments;
    private final ServerNodes serverNodes;
    private final String leaderNode;
    private final SchedulerClock clock;
    private final long beganAtNanos;
    private final BlockingQueue<Runnable> events = new LinkedBlockingQueue<>();
    private final ServerPool servers;
    private final Map<Workload, Reconciler> reconcilers = new LinkedHashMap<>();
    private final Map<SpecKey, Spec> parsedSpecs = new HashMap<>();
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
            String leaderNode,
            SchedulerClock clock) {
        this.clock = clock;
        this.beganAtNanos = clock.nanoTime();
        this.specs = specs;
        this.session = specs.session();
        this.assignments = new Assignments(session);
        this.assignedByALaterRelease = assignments.inALaterFormat();
        this.serverNodes = new ServerNodes(session);
        this.leaderNode = leaderNode;
        this.servers = new ServerPool(
                pattern,
                server -> new ServerHandle(
                        server,
                        Launchers.machine(server, installation),
                        launchers.apply(server),
                        events::add,
                        condition -> serverNodes.publish(server.id(), condition),
                        clock));
        assignments
                .all()
                .forEach((name, stored) -> Workload.named(name)
                        .ifPresent(workload -> reconcilers.put(workload, Reconciler.of(workload, stored, this))));
    }

    /** Reconciles every workload once, then waits briefly for events. */
    void runOnce() throws InterruptedException {
        if (specsAreStale) {
            specsAreStale = false;
            readSpecs();
        }
        Map<String, Integer> loads = new HashMap<>();
        for (Reconciler reconciler : reconcilers.values()) {
            reconciler.placement().current().ifPresent(process -> loads.merge(process.server(), 1, Integer::sum));
        }
        servers.survey(loads);
        reconcilers.forEach(this::reconcile);
        reconcilers
                .entrySet()
                .removeIf(entry -> !documents.containsKey(entry.getKey().job())
                        && entry.getValue().placement().isIdle());
        for (Runnable event = events.poll(RESYNC_PERIOD.toMillis(), TimeUnit.MILLISECONDS);
                event != null;
                event = events.poll()) {
            event.run();
        }
    }

    /** A workload is left untouched if its spec cannot be read, for example because a later release has stored it. */
    private void reconcile(Workload workload, Reconciler reconciler) {
        JobPlacement placement = reconciler.placement();
        Optional<SpecKey> server = placement.current().map(process -> new SpecKey(Kind.SERVER, process.server()));
        if (unreadable.contains(workload.job())
                || server.filter(unreadable::contains).isPresent()) {
            reportProblem(
                    placement,
                    "This console cannot read its spec or its server's. Upgrade the console, or apply them again.");
            return;
        }
        try {
            if (parsedSpecs.get(workload.job()) instanceof JobSpec job) {
                reconciler.reconcile(job);
            } else {
                placement.forget();
            }
            placement.commit();
        } catch (FatalException | InvalidInputException e) {
            reportProblem(placement, e.describe());
        }
    }

    private static void reportProblem(JobPlacement placement, String reason) {
        placement.setProblem(reason);
        placement.save();
    }

    private void readSpecs() {
        session.call("watch the specs", () -> {
            session.client()
                    .checkExists()
                    .usingWatcher(specsWatcher)
                    .forPath(session.layout().specs());
            return true;
        });
        serverNodes.watch(specsWatcher);
        Set<SpecKey> present = new HashSet<>();
        Stream.of(Kind.values())
                .filter(kind -> kind.isJob() || kind == Kind.SERVER || kind == Kind.PLUGIN)
                .flatMap(kind -> specs.keys(kind).stream())
                .filter(this::read)
                .forEach(present::add);
        parsedSpecs.keySet().stream()
                .filter(key -> key.kind() == Kind.SERVER && !present.contains(key))
                .forEach(key -> serverNodes.forget(key.id()));
        parsedSpecs.keySet().retainAll(present);
        documents.keySet().retainAll(present);
        unreadable.retainAll(present);
        servers.update(
                parsedSpecs.values().stream()
                        .filter(ServerSpec.class::isInstance)
                        .map(ServerSpec.class::cast)
                        .toList(),
                unreadable.stream().anyMatch(key -> key.kind() == Kind.SERVER),
                serverNodes.drained());
        servers.all().stream()
                .filter(server -> server.error() != null && serverNodes.condition(server.id()) == null)
                .forEach(ServerHandle::retryNow);
        for (SpecKey key : new TreeSet<>(present)) {
            if (key.kind().isJob()) {
                addReconciler(Workload.run(key));
            }
            if (parsedSpecs.get(key) instanceof DumpSpec dump
                    && dump.schedules().verify() != null) {
                addReconciler(new Workload(key, Workload.Action.VERIFY));
            }
        }
        reconcilers.values().forEach(reconciler -> reconciler.placement().specsChanged());
    }

    private void addReconciler(Workload workload) {
        if (!assignedByALaterRelease.contains(workload.name())) {
            reconcilers.computeIfAbsent(workload, unused -> Reconciler.of(workload, Assignment.NONE, this));
        }
    }

    /** Reads one spec into the cache. Returns false if it has just been deleted. */
    private boolean read(SpecKey key) {
        try {
            SpecDocument document = specs.find(key);
            if (document != null && (!document.equals(documents.put(key, document)) || unreadable.contains(key))) {
                parsedSpecs.put(key, document.read(specs.secrets()).spec());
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

    /** Returns a watcher that runs the action on the scheduler's thread. */
    Watcher watcher(Runnable action) {
        return event -> events.add(action);
    }

    SpecStore specs() {
        return specs;
    }

    @Override
    public SchedulerClock clock() {
        return clock;
    }

    @Override
    public Launch launchOf(Workload workload, Resources resources, @Nullable String cron, String id) {
        return Launches.of(workload, resources, cron, id, specs);
    }

    @Override
    public ServerPool servers() {
        return servers;
    }

    Duration age() {
        return clock.since(beganAtNanos);
    }

    @Override
    public List<SpecDocument> copiedInto(ServerHandle server) {
        return documents.values().stream()
                .filter(document -> document.key().kind() == Kind.PLUGIN
                        || document.key().equals(server.spec().key()))
                .sorted(Comparator.comparing(SpecDocument::key))
                .toList();
    }

    @Override
    public void store(Workload workload, Assignment assignment) {
        assignments.put(workload.name(), assignment, leaderNode);
    }

    @Override
    public void close() {
        servers.close();
    }
}
