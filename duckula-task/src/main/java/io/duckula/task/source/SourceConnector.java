package io.duckula.task.source;

import io.duckula.common.mysql.MysqlSession;
import io.duckula.common.mysql.MysqlSettings;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.RetriableException;
import io.duckula.task.binlog.Locator;
import io.duckula.task.binlog.Replication;
import io.duckula.task.binlog.Scratch;
import io.duckula.task.binlog.ServerBinlog;
import io.duckula.task.history.Place;
import io.duckula.task.position.GtidSet;
import io.duckula.task.position.LogPosition;
import io.duckula.task.position.PositionSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Connects to the right one of a source's servers, and finds a known place in its log. */
final class SourceConnector {
    private final MysqlSettings settings;
    private final Scratch scratch;
    private final boolean versioned;

    /** An open server, and where to read on in its log. */
    record Attachment(ServerBinlog server, LogPosition position) {}

    /** {@code versioned} says whether the settings that versions depend on are required too. */
    SourceConnector(MysqlSettings settings, Scratch scratch, boolean versioned) {
        this.settings = settings;
        this.scratch = scratch;
        this.versioned = versioned;
    }

    /** Attaches where a user said, on the server with the {@code preferred} identity if that answers. */
    Attachment start(PositionSpec from, @Nullable String preferred) {
        return attach(preferred, server -> new Locator(server).locate(from));
    }

    /** Attaches at a place that was reached before, if need be on another server that holds it. */
    Attachment resume(Place place, @Nullable String preferred) {
        return attach(preferred == null ? place.server() : preferred, server -> find(place, server));
    }

    /** Opens the server that {@link #start} would choose. */
    ServerBinlog open(@Nullable String preferred) {
        return choose(preferred, server -> server);
    }

    /** Attaches at the place that {@code locate} finds, on the first server on which it does. */
    Attachment attach(@Nullable String preferred, Function<ServerBinlog, LogPosition> locate) {
        return choose(preferred, server -> new Attachment(server, locate.apply(server)));
    }

    private <T> T choose(@Nullable String preferred, Function<ServerBinlog, T> adopt) {
        List<DuckulaException> failures = new ArrayList<>();
        List<ServerBinlog> candidates = new ArrayList<>();
        try {
            openCandidates(preferred, candidates, failures);
            for (ServerBinlog server : candidates) {
                try {
                    SourceCheck.require(server, versioned);
                    T adopted = adopt.apply(server);
                    candidates.remove(server);
                    return adopted;
                } catch (DuckulaException e) {
                    failures.add(e);
                }
                if (server.settings().identity().equals(preferred)
                        && failures.get(failures.size() - 1) instanceof RetriableException) {
                    break;
                }
            }
        } finally {
            candidates.forEach(ServerBinlog::close);
        }
        throw failures.stream()
                .filter(failure -> !(failure instanceof RetriableException))
                .findFirst()
                .orElse(failures.get(failures.size() - 1));
    }

    /** Puts the preferred server first and frozen ones last; the rest keep the order in which they are listed. */
    private void openCandidates(
            @Nullable String preferred, List<ServerBinlog> candidates, List<DuckulaException> failures) {
        int usable = 0;
        for (MysqlSettings.Address address : settings.hosts()) {
            try {
                ServerBinlog server = new ServerBinlog(MysqlSession.open(settings, address), scratch);
                candidates.add(server);
                if (settings.hosts().size() > 1 && !Replication.of(server).isFrozen()) {
                    candidates.remove(server);
                    candidates.add(server.settings().identity().equals(preferred) ? 0 : usable, server);
                    usable++;
                }
            } catch (DuckulaException e) {
                failures.add(e);
            }
        }
    }

    /** The place in this server's log, which may not be the log it was taken in. */
    static LogPosition find(Place place, ServerBinlog server) {
        LogPosition position = place.position();
        Locator locator = new Locator(server);
        if (!place.server().equals(server.settings().identity())) {
            requireHeld(place, server);
            return locator.after(position.passed()).withTime(position.timeMillis());
        }
        if (locator.stillHas(position.at(), position.fileStamp())) {
            return position;
        }
        if (!locator.isPurged(position.at())) {
            throw new FatalException(
                    "The binlog of " + server + " no longer has the position " + position
                            + ": the log was reset, or the"
                            + " server lost its end in a crash or was restored from a backup.",
                    Locator.GAP_CURE);
        }
        // With GTIDs it can be told whether the purged files held anything after the position.
        if (!position.byGtid() || !server.settings().hasGtids()) {
            throw locator.purged(position.at());
        }
        return locator.after(position.passed()).withTime(position.timeMillis());
    }

    private static void requireHeld(Place place, ServerBinlog server) {
        if (!place.byGtid() || !server.settings().hasGtids()) {
            throw refusal(
                    server,
                    server + " is not the server on which the position " + place.at() + " was taken, and without GTIDs"
                            + " an offset from another server means nothing.",
                    "Point the instance back at that server, or choose a place in this one with `duckula position ID"
                            + " --set FILE:OFFSET`. Setting a time is the last resort: it trusts both clocks, and loses"
                            + " changes if it is too late.");
        }
        GtidSet lacking = place.position().passed().minus(server.executedGtids());
        if (!lacking.isEmpty()) {
            throw refusal(
                    server,
                    server + " lacks the transactions " + lacking + ", which were already delivered from the earlier"
                            + " server, so the target is ahead of this source.",
                    "Apply them to this server, or promote one that has them. Otherwise run `duckula resync ID`, or load the target yourself and run"
                            + " `duckula position ID --set now`.");
        }
    }

    /** A server that is still a replica may catch up, or its primary may come back. */
    private static DuckulaException refusal(ServerBinlog server, String problem, String cure) {
        return Replication.of(server).catchingUp()
                ? new RetriableException(
                        problem, "It is still replicating, so the task waits for it or for its primary.")
                : new FatalException(problem, cure);
    }
}
