package io.duckula.postgresql.source;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.duckula.common.job.JobContext;
import io.duckula.common.job.Source;
import io.duckula.common.net.ConnectionSettings;
import io.duckula.common.pipeline.ChangeSink;
import io.duckula.common.source.LazyConnection;
import io.duckula.common.source.ReadRange;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.RetriableException;
import io.duckula.postgresql.PgCodes;
import io.duckula.postgresql.connection.Lsn;
import io.duckula.postgresql.connection.PgSession;
import io.duckula.postgresql.slot.Publication;
import io.duckula.postgresql.slot.Publishing;
import io.duckula.postgresql.slot.ServerCheck;
import io.duckula.postgresql.slot.Slot;
import io.duckula.postgresql.stream.TableTracker;
import io.duckula.postgresql.stream.WalPosition;
import io.duckula.postgresql.stream.WalReader;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Follows a database for a reader that stores nothing. It reads a slot that is named without moving it, and otherwise a temporary one.
 * A publication that it makes is named after its session, so that a later reader can remove one that a killed process has left.
 */
public final class PgTailSource implements Source<WalPosition> {
    private static final String PREFIX = "duckula_tail_";

    private record Prepared(WalPosition start, WalReader.End end, String slot, String publication) {}

    private final ConnectionSettings settings;
    private final ReadRange range;
    private final JobContext context;
    private final SlotStreamer streamer;
    private final LazyConnection<PgSession> source;
    private @Nullable Prepared prepared;
    private @Nullable PgSession replication;
    private @Nullable String madePublication;

    public PgTailSource(ConnectionSettings settings, ReadRange range, JobContext context) {
        this.settings = settings;
        this.range = range;
        this.context = context;
        this.streamer = new SlotStreamer(context);
        this.source = PgSession.lazily(settings, session -> {});
    }

    @Override
    public void prepare() {
        WalSpec from = range.from() == null
                ? range.slot() == null ? WalSpec.Edge.NOW : WalSpec.Edge.EARLIEST
                : parse(range.from());
        WalSpec until = range.until() == null ? null : parse(range.until());

        try {
            prepared = source.call(session -> prepare(session, from, until));
        } catch (RetriableException e) {
            throw new FatalException(e.code(), e.problem(), e.cure(), e);
        }
    }

    private WalSpec parse(String typed) {
        WalSpec position = WalSpec.parse(typed, range.zone());
        if (position instanceof WalSpec.Dump) {
            throw new InvalidInputException(
                    "Only a stored job can look up the position " + typed + ".", "Give now, earliest or an LSN.");
        }
        return position;
    }

    private Prepared prepare(PgSession session, WalSpec from, @Nullable WalSpec until) {
        ServerCheck.require(new ServerCheck(session).faults(PgSession.APPLICATION));
        PgSession link = session.forReplication(PgSession.APPLICATION);
        replication = link;
        String own = PREFIX + link.text("SELECT pg_backend_pid()");
        String publication = requireNonNullElse(range.publication(), own);
        Publishing publishing = new Publishing(
                publication, range.publication() == null, table -> range.rules().match(table) != null, false);
        if (publishing.own()) {
            publish(session, publishing);
        } else if (new Publication(session, publication).state().isEmpty()) {
            // From release 18 on, the server would only warn and send nothing.
            ServerCheck.require(publishing.faults(session, publishing.look(session)).stream()
                    .filter(fault -> fault.code().equals(PgCodes.PUBLICATION))
                    .toList());
        }
        long earliest = range.slot() == null
                ? new Slot(link, own).create(true)
                : new Slot(session, range.slot()).require().confirmed();
        long now = session.flushedLsn();
        long lsn = range.slot() == null && from == WalSpec.Edge.NOW ? earliest : from.start(earliest, now);
        LoggerFactory.getLogger(PgTailSource.class).info("Reading {} from {}", session, Lsn.text(lsn));
        return new Prepared(
                new WalPosition(lsn, lsn, System.currentTimeMillis(), null),
                end(until, earliest, now),
                requireNonNullElse(range.slot(), own),
                publication);
    }

    private void publish(PgSession session, Publishing publishing) {
        session.column(
                        "SELECT pubname FROM pg_publication WHERE pubname ~ ? AND pubname NOT IN (SELECT ? || pid FROM pg_stat_activity)",
                        "^" + PREFIX + "[0-9]+$",
                        PREFIX)
                .forEach(left -> new Publication(session, left).drop());
        Publishing.View view = publishing.look(session);
        List<Finding> faults = publishing.faults(session, view);
        ServerCheck.require(faults.stream()
                .map(fault -> fault.code().equals(PgCodes.PUBLICATION)
                        ? Finding.error(
                                fault.code(),
                                "The role " + settings.user() + " may not publish these tables.",
                                fault.cure().replace(publishing.name(), "tail") + " Then add --publication tail.")
                        : fault)
                .toList());
        madePublication = publishing.name();
        publishing.update(session, view);
    }

    /** All that has committed by a time that has passed lies before the log's present end. */
    private static WalReader.End end(@Nullable WalSpec until, long earliest, long now) {
        if (until instanceof WalSpec.Time time) {
            return new WalReader.End(
                    time.instant().isAfter(Instant.now()) ? Long.MAX_VALUE : now,
                    time.instant().toEpochMilli());
        }
        return until == null
                ? WalReader.End.NEVER
                : new WalReader.End(
                        until instanceof WalSpec.At at ? at.lsn() : until.start(earliest, now), Long.MAX_VALUE);
    }

    @Override
    public void run(ChangeSink<WalPosition> sink) {
        Prepared ready = requireNonNull(prepared);
        TableTracker tracker = new TableTracker(range.rules(), range.zone(), context, null, table -> List.of());
        streamer.run(
                new WalReader(ready.start, ready.end, tracker, source, WalReader.Hooks.NONE, context, sink),
                lsn -> SlotStreamer.open(nextSession(lsn), ready.slot, ready.publication, lsn, sink),
                sink);
    }

    private PgSession nextSession(long lsn) {
        PgSession first = replication;
        replication = null;
        if (first != null) {
            return first;
        }
        String slot = range.slot();
        source.disconnect();
        if (slot == null
                || source.call(session -> new Slot(session, slot).require()).confirmed() > lsn) {
            throw new FatalException(
                    PgCodes.SLOT_LOST,
                    "The connection broke, and the changes after " + Lsn.text(lsn) + " can no longer be read.",
                    "Run it again. To read on through outages, name a slot that nobody else reads with --slot.");
        }
        return source.call(session -> session.forReplication(PgSession.APPLICATION));
    }

    @Override
    public void stop() {
        streamer.close();
        source.close();
    }

    @Override
    public void checkpoint(WalPosition acknowledged) {
        if (range.slot() == null) {
            streamer.confirm(acknowledged.lsn());
        }
    }

    @Override
    public Progress progress(@Nullable WalPosition acknowledged) {
        return acknowledged == null ? new Progress(null, null) : acknowledged.progress();
    }

    @Override
    public void close() {
        stop();
        if (replication != null) {
            replication.close();
        }
        if (madePublication != null) {
            try (PgSession session = PgSession.open(settings)) {
                new Publication(session, madePublication).drop();
            } catch (DuckulaException e) {
                LoggerFactory.getLogger(PgTailSource.class)
                        .warn(
                                "The publication {} stays until the next tail removes it. {}",
                                madePublication,
                                e.problem());
            }
        }
    }
}
