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

/** The processes of one work that are no longer wanted. Each is told to stop once, and killed if it stays too long. */
final class StaleProcesses {
    private static final Logger LOG = LoggerFactory.getLogger(StaleProcesses.class);
    private static final Duration GRACE = Duration.ofMinutes(2);
    private static final Duration BETWEEN_TRIES = Duration.ofSeconds(10);

    private final Workload work;
    private final ServerPool stations;
    private final List<Leftover> all = new ArrayList<>();

    private static final class Leftover {
        final Assignment.Launched process;
        final long notedAtNanos = System.nanoTime();
        long triedAtNanos = notedAtNanos - BETWEEN_TRIES.toNanos();
        boolean told;

        @Nullable
        ServerHandle calling;

        Leftover(Assignment.Launched process) {
            this.process = process;
        }

        boolean isCalling() {
            return calling != null && !calling.isClosed();
        }
    }

    StaleProcesses(Workload work, ServerPool stations, List<Assignment.Launched> stored) {
        this.work = work;
        this.stations = stations;
        stored.forEach(process -> all.add(new Leftover(process)));
    }

    List<Assignment.Launched> list() {
        return all.stream().map(each -> each.process).toList();
    }

    void add(Assignment.Launched process) {
        all.add(new Leftover(process.at(System.currentTimeMillis())));
    }

    /** Whether a call is under way that would hit a new process on this server. */
    boolean isCalling(ServerHandle station) {
        return all.stream()
                .anyMatch(each -> each.isCalling() && each.process.server().equals(station.id()));
    }

    /** Forgets what is on this server, for a caller that will clear it; false if there is nothing. */
    boolean handOver(ServerHandle station) {
        return all.removeIf(each -> each.process.server().equals(station.id()));
    }

    void step() {
        all.removeIf(each -> !each.isCalling() && !remains(each));
    }

    private boolean remains(Leftover each) {
        ServerHandle station = stations.of(each.process);
        if (station == null || station.lacks(work, each.notedAtNanos)) {
            return false;
        }
        boolean overdue = System.currentTimeMillis() - each.process.since() > GRACE.toMillis();
        if (station.isHealthy()
                && (overdue || !each.told)
                && System.nanoTime() - each.triedAtNanos >= BETWEEN_TRIES.toNanos()) {
            each.triedAtNanos = System.nanoTime();
            each.calling = station;
            station.call(
                    launcher -> end(launcher, overdue),
                    done -> {
                        each.calling = null;
                        each.told = true;
                    },
                    failure -> {
                        each.calling = null;
                        LOG.warn(
                                "Cannot stop {} on {} yet. {}",
                                work.job(),
                                station.spec().key(),
                                failure);
                    });
        }
        return true;
    }

    private boolean end(Launcher launcher, boolean atOnce) {
        if (atOnce) {
            launcher.kill(work);
        } else {
            launcher.stop(work);
        }
        return true;
    }
}
