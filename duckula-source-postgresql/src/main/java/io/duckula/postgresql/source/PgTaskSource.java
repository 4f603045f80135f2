package io.duckula.postgresql.source;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.duckula.common.job.JobContext;
import io.duckula.common.job.Source;
import io.duckula.common.pipeline.ChangeSink;
import io.duckula.common.source.LazyConnection;
import io.duckula.postgresql.connection.PgSession;
import io.duckula.postgresql.connection.ReplicationLink;
import io.duckula.postgresql.slot.Slot;
import io.duckula.postgresql.snapshot.Visibility;
import io.duckula.postgresql.stream.TableTracker;
import io.duckula.postgresql.stream.WalPosition;
import io.duckula.postgresql.stream.WalReader;
import io.duckula.postgresql.stream.WatchedTables;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Follows a database for a task: from its checkpoint, with versions, and watching its catalog. */
final class PgTaskSource implements Source<WalPosition> {
    private record Prepared(WalPosition start, WalVersions.Scale scale, CatalogWatch watch) {}

    private final PgStream stream;
    private final TaskSlot replication;
    private final JobContext context;
    private final SlotStreamer streamer;
    private final LazyConnection<PgSession> source;
    private volatile @Nullable Prepared prepared;
    private volatile @Nullable WalCheckpoint stored;
    private @Nullable WatchedTables storedTables;

    PgTaskSource(PgStream stream, JobContext context) {
        this.stream = stream;
        this.replication = stream.replication();
        this.context = context;
        this.streamer = new SlotStreamer(context);
        this.source = PgSession.lazily(stream.settings(), session -> {});
    }

    @Override
    public void prepare() {
        prepared = source.call(session -> {
            WalCheckpoint old = WalCheckpoint.read(context.store());
            PgPositions positions = new PgPositions(replication, session, context);
            PgPositions.Start start =
                    old == null ? positions.first(stream.from(), stream::earlierDumps) : positions.resume(old);
            WalCheckpoint checkpoint = start.checkpoint();
            stored = checkpoint;
            storedTables = start.tables();
            WalVersions.Scale scale = stream.versions().scaleFor(session);
            scale.issue(checkpoint.lsn());
            CatalogWatch watch =
                    new CatalogWatch(replication.publishing(), start, stream.settings(), context, streamer::dropLink);
            watch.start(session);
            LoggerFactory.getLogger(PgTaskSource.class).info("Reading {} from {}", session, checkpoint.text());
            return new Prepared(
                    new WalPosition(checkpoint.lsn(), checkpoint.lastCommit(), checkpoint.timeMillis(), start.tables()),
                    scale,
                    watch);
        });
    }

    @Override
    public void run(ChangeSink<WalPosition> sink) {
        Prepared ready = requireNonNull(prepared);
        QueriedTables queried = new QueriedTables(replication.task());
        boolean hasQueries = !queried.isEmpty();
        WalReader.Hooks hooks = new WalReader.Hooks() {
            @Override
            public long versionAt(long lsn) {
                return ready.scale.issue(lsn);
            }

            /** A filter's query must see the transaction whose rows it judges. */
            @Override
            public void beforeTransaction(long xid) {
                if (hasQueries) {
                    source.call(session -> {
                        new Visibility(session).awaitCommitted(List.of(xid));
                        return session;
                    });
                }
            }

            @Override
            public WatchedTables.@Nullable Sighting sightingBefore(long lsn) {
                return ready.watch.takeBefore(lsn);
            }
        };
        TableTracker tracker = new TableTracker(
                replication.task().rules(),
                stream.settings().zone(),
                context,
                ready.start.tables(),
                table -> queried.causesOf(table, ready.watch::names));
        streamer.run(
                new WalReader(ready.start, WalReader.End.NEVER, tracker, source, hooks, context, sink),
                lsn -> connect(ready, lsn, sink),
                sink);
    }

    /** Whatever has changed at the server is dealt with as at a start, from the checkpoint. */
    private @Nullable ReplicationLink connect(Prepared ready, long lsn, ChangeSink<WalPosition> sink) {
        ready.watch.throwIfFailed();
        source.disconnect();
        WalCheckpoint checkpoint = requireNonNull(stored);
        Optional<ReplicationLink> link = source.call(session -> {
            Slot slot = replication.slot(session);
            slot.endReader(replication.ownName());
            if (!session.identity().equals(checkpoint.identity())
                    || session.flushedLsn() < lsn
                    || replication.gap(session, checkpoint, lsn) != null) {
                return Optional.empty();
            }
            return Optional.of(SlotStreamer.open(
                    session.forReplication(replication.ownName()),
                    slot.name(),
                    replication.publishing().name(),
                    lsn,
                    sink));
        });
        link.ifPresentOrElse(opened -> opened.confirm(checkpoint.lsn()), context::startOver);
        return link.orElse(null);
    }

    @Override
    public long versionAt(WalPosition position) {
        return requireNonNull(prepared).scale.at(position.lsn());
    }

    @Override
    public void stop() {
        streamer.close();
        source.close();
    }

    @Override
    @SuppressWarnings(
            "ReferenceEquality") // Each look that finds a difference makes a new instance, and comparing them is slow.
    public void checkpoint(WalPosition acknowledged) {
        WalCheckpoint last = requireNonNull(stored);
        if (acknowledged.lsn() != last.lsn() || acknowledged.tables() != storedTables) {
            WalCheckpoint next = last.at(acknowledged);
            next.store(context.store(), acknowledged.tables() == storedTables ? null : acknowledged.tables());
            stored = next;
            storedTables = acknowledged.tables();
            streamer.confirm(next.lsn());
        }
    }

    @Override
    public Progress progress(@Nullable WalPosition acknowledged) {
        Prepared ready = prepared;
        return ready == null
                ? new Progress(null, null)
                : requireNonNullElse(acknowledged, ready.start).progress();
    }

    @Override
    public void close() {
        stop();
        Prepared ready = prepared;
        if (ready != null) {
            ready.watch.close();
        }
    }
}
