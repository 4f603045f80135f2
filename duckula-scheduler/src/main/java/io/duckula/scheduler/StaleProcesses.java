package io.duckula.scheduler;

import io.duckula.common.fleet.Assignment;
import io.duckula.scheduler.launch.Launcher;
import io.duckula.scheduler.launch.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The retired processes of one workload. Each is asked to stop once, and is killed if it outlives the grace period. */
final class StaleProcesses {
    private static final Logger LOG = LoggerFactory.getLogger(StaleProcesses.class);
    private static final Duration GRACE_PERIOD = Duration.ofMinutes(2);
    private static final Duration RETRY_PERIOD = Duration.ofSeconds(10);

    private final Workload workload;
    private final ServerPool servers;
    private final SchedulerClock clock;
    private final List<StaleProcess> all = new ArrayList<>();

    private final class StaleProcess {
        final Assignment.Launched process;
        final long addedAtNanos = clock.nanoTime();
        long triedAtNanos = addedAtNanos - RETRY_PERIOD.toNanos();
        boolean signalled;

        @Nullable
        ServerHandle pendingOn;

        StaleProcess(Assignment.Launched process) {
            this.process = process;
        }

        boolean hasPendingCall() {
            return pendingOn != null && !pendingOn.isClosed();
        }
    }

    StaleProcesses(Workload workload, ServerPool servers, List<Assignment.Launched> stored, SchedulerClock clock) {
        this.clock = clock;
        this.workload = workload;
        this.servers = servers;
        stored.forEach(process -> all.add(new StaleProcess(process)));
    }

    List<Assignment.Launched> list() {
        return all.stream().map(each -> each.process).toList();
    }

    void add(Assignment.Launched process) {
        all.add(new StaleProcess(process.at(clock.millis())));
    }

    /** Whether a stop or a kill is in flight on this server. It would also hit a process that is launched there now. */
    boolean hasPendingCall(ServerHandle server) {
        return all.stream()
                .anyMatch(each -> each.hasPendingCall() && each.process.server().equals(server.id()));
    }

    /** Stops tracking the processes on this server, which the caller must then kill. Returns whether there were any. */
    boolean removeOn(ServerHandle server) {
        return all.removeIf(each -> each.process.server().equals(server.id()));
    }

    void stopDue() {
        all.removeIf(each -> !each.hasPendingCall() && !stopIfDue(each));
    }

    /** Returns false once the process is known to be gone, or is on a server that this console cannot manage. */
    private boolean stopIfDue(StaleProcess each) {
        ServerHandle server = servers.of(each.process);
        if (server == null || server.lacks(workload, each.addedAtNanos)) {
            return false;
        }
        boolean overdue = clock.millis() - each.process.since() > GRACE_PERIOD.toMillis();
        if (server.isHealthy()
                && (overdue || !each.signalled)
                && clock.nanoTime() - each.triedAtNanos >= RETRY_PERIOD.toNanos()) {
            each.triedAtNanos = clock.nanoTime();
            each.pendingOn = server;
            server.call(
                    launcher -> end(launcher, overdue),
                    done -> {
                        each.pendingOn = null;
                        each.signalled = true;
                    },
                    failure -> {
                        each.pendingOn = null;
                        LOG.warn(
                                "Cannot stop {} on {} yet. {}",
                                workload.job(),
                                server.spec().key(),
                                failure);
                    });
        }
        return true;
    }

    private boolean end(Launcher launcher, boolean force) {
        if (force) {
            launcher.kill(workload);
        } else {
            launcher.stop(workload);
        }
        return true;
    }
}
