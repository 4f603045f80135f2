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
 * A console's part in scheduling. Any number may run; the one that ZooKeeper elects brings what runs into line with what
 * should run. It keeps all that it knows in ZooKeeper, and no job notices when it ends.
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
        Backoff pauses = new Backoff(Duration.ofMillis(500), Duration.ofSeconds(5));
        do {
            try {
                election.await();
                lead(pauses);
            } catch (InterruptedException | EOFException closed) {
                return;
            } catch (DuckulaException e) {
                if (!Thread.currentThread().isInterrupted()) {
                    LOG.warn("The scheduler starts over. {}", e.describe());
                }
            } catch (RuntimeException e) {
                LOG.error("The scheduler starts over after an unexpected failure.", e);
            }
        } while (pauses.pause());
    }

    private void lead(Backoff pauses) throws InterruptedException {
        String node = election.getOurPath();
        if (node == null) {
            return;
        }
        LOG.info("This console now schedules the jobs.");
        try (LeaderTerm term = new LeaderTerm(specs, installation, pattern, launchers, node)) {
            while (election.hasLeadership() && node.equals(election.getOurPath())) {
                term.round();
                pauses.reset();
            }
        }
        LOG.info("This console no longer schedules the jobs.");
    }

    /** Hands over to another console, if there is one. The jobs run on. */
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
