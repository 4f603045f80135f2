package io.duckula.scheduler;

import io.duckula.common.Backoff;
import io.duckula.common.Installation;
import io.duckula.common.job.Contender;
import io.duckula.common.spec.ServerSpec;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.zk.LockHolders;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.plugin.DuckulaException;
import io.duckula.scheduler.launch.Launcher;
import java.io.EOFException;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Function;
import org.apache.curator.framework.recipes.leader.LeaderLatch;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The scheduler of one console. Any number may run, and the leader that ZooKeeper elects reconciles the running
 * processes with the desired state. All of its state is in ZooKeeper, and jobs keep running when it stops.
 */
public final class Scheduler implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Scheduler.class);
    private static final Duration CLOSE_WAIT = Duration.ofSeconds(10);

    private final SpecStore specs;
    private final Installation installation;
    private final StartPattern pattern;
    private final Function<ServerSpec, Launcher> launchers;
    private final LeaderLatch election;
    private final Thread thread = new Thread(this::leadWheneverElected, "scheduler");

    private Scheduler(SpecStore specs, Installation installation, Function<ServerSpec, Launcher> launchers) {
        this.specs = specs;
        this.installation = installation;
        this.pattern = StartPattern.resolve(System.getenv(), installation.conf());
        this.launchers = launchers;
        ZooKeeperSession session = specs.session();
        this.election = new LeaderLatch(
                session.client(),
                session.layout().fleet("leader"),
                LockHolders.consoleId(
                        Contender.hostName(), ProcessHandle.current().pid()));
    }

    /**
     * Joins the election, and returns at once. Close it before the session.
     *
     * @throws InvalidInputException if a setting is wrong
     */
    public static Scheduler start(SpecStore specs, Installation installation) {
        return start(specs, installation, server -> Launchers.open(server, installation, specs));
    }

    static Scheduler start(SpecStore specs, Installation installation, Function<ServerSpec, Launcher> launchers) {
        Scheduler scheduler = new Scheduler(specs, installation, launchers);
        specs.session().call("join the election of a scheduler", () -> {
            scheduler.election.start();
            return true;
        });
        scheduler.thread.setDaemon(true);
        scheduler.thread.start();
        return scheduler;
    }

    private void leadWheneverElected() {
        Backoff backoff = new Backoff(Duration.ofMillis(500), Duration.ofSeconds(5));
        do {
            try {
                election.await();
                lead(backoff);
            } catch (InterruptedException | EOFException closed) {
                return;
            } catch (DuckulaException e) {
                if (!Thread.currentThread().isInterrupted()) {
                    LOG.warn("The scheduler starts over. {}", e.describe());
                }
            } catch (RuntimeException e) {
                LOG.error("The scheduler starts over after an unexpected failure.", e);
            }
        } while (backoff.pause());
    }

    private void lead(Backoff backoff) throws InterruptedException {
        String node = election.getOurPath();
        if (node == null) {
            return;
        }
        LOG.info("This console now schedules the jobs.");
        try (LeaderTerm term = new LeaderTerm(specs, installation, pattern, launchers, node, SchedulerClock.SYSTEM)) {
            while (election.hasLeadership() && node.equals(election.getOurPath())) {
                term.runOnce();
                backoff.reset();
            }
        }
        LOG.info("This console no longer schedules the jobs.");
    }

    /** Gives up leadership, so that another console can take over. The jobs keep running. */
    @Override
    public synchronized void close() {
        thread.interrupt();
        try {
            thread.join(CLOSE_WAIT.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        try {
            if (election.getState() == LeaderLatch.State.STARTED) {
                election.close();
            }
        } catch (IOException e) {
            LOG.warn("Another console takes over only when this one's ZooKeeper session ends ({}).", e.toString());
        }
    }
}
