package io.duckula.postgresql.source;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.duckula.common.DaemonThreads;
import io.duckula.common.job.JobContext;
import io.duckula.common.net.ConnectionSettings;
import io.duckula.common.pipeline.PipelineFailures;
import io.duckula.common.source.LazyConnection;
import io.duckula.common.source.catalog.TableName;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.RetriableException;
import io.duckula.postgresql.PgCodes;
import io.duckula.postgresql.catalog.PgTable;
import io.duckula.postgresql.connection.PgFailures;
import io.duckula.postgresql.connection.PgSession;
import io.duckula.postgresql.connection.PgSql;
import io.duckula.postgresql.slot.Publication;
import io.duckula.postgresql.slot.Publishing;
import io.duckula.postgresql.stream.WatchedTables;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Looks at the catalog for what the log does not show, and keeps the publication in step with the tables. It has its own thread and
 * connection, since the reader may be held up by the target for hours.
 */
final class CatalogWatch implements AutoCloseable {
    private static final Duration PERIOD = Duration.ofSeconds(1);

    /** Looking takes at most one part in this many of the time. */
    private static final int PARTS = 20;

    /** A migration may make a table first, and give it its key or its grant a moment later. */
    private static final Duration GRACE = Duration.ofSeconds(20);

    private final Publishing publishing;
    private final WalCheckpoint start;
    private final JobContext context;
    private final Runnable dropLink;
    private final LazyConnection<PgSession> connection;
    private final AtomicReference<WatchedTables.@Nullable Sighting> pending = new AtomicReference<>();
    private final CountDownLatch closed = new CountDownLatch(1);
    private volatile @Nullable DuckulaException failure;
    private volatile WatchedTables latest;
    private long lookedAt = -1;
    private @Nullable Instant faultySince;

    /** {@code dropLink} makes the reader connect again, and then ask {@link #throwIfFailed}. */
    CatalogWatch(
            Publishing publishing,
            PgPositions.Start from,
            ConnectionSettings settings,
            JobContext context,
            Runnable dropLink) {
        this.publishing = publishing;
        this.start = from.checkpoint();
        this.latest = from.tables();
        this.context = context;
        this.dropLink = dropLink;
        this.connection = PgSession.lazily(settings, session -> {
            if (!session.identity().equals(start.identity())) {
                dropLink.run();
                throw new RetriableException(
                        PgCodes.UNAVAILABLE,
                        session + " is another server than before.",
                        "The job connects afresh by itself.");
            }
        });
    }

    /** Takes the first look on this thread, so that no position is passed before it. */
    void start(PgSession session) {
        look(session);
        DaemonThreads.start(context.jobName() + " catalog", this::run);
    }

    /** As {@link WalReader.Hooks#sightingBefore}. */
    WatchedTables.@Nullable Sighting takeBefore(long lsn) {
        WatchedTables.Sighting sighting = pending.get();
        return sighting != null && sighting.before() <= lsn ? pending.getAndSet(null) : null;
    }

    Stream<TableName> names() {
        return latest.entries().stream().map(entry -> entry.table().name());
    }

    void throwIfFailed() {
        DuckulaException found = failure;
        if (found != null) {
            throw found;
        }
    }

    private void run() {
        try {
            for (long pause = PERIOD.toNanos(); !closed.await(pause, TimeUnit.NANOSECONDS); ) {
                pause = Math.max(PERIOD.toNanos(), PARTS * tryToLook());
            }
        } catch (InterruptedException | CancellationException ended) {
            return;
        } catch (RuntimeException | Error thrown) {
            failure = PipelineFailures.explain(thrown);
            dropLink.run();
        }
    }

    /** Returns the nanoseconds that reading the catalog took. */
    private long tryToLook() {
        try {
            return connection.call(this::look);
        } catch (RetriableException outage) {
            // A server that shuts down waits until its log has been read, which a reader that is held up would never
            // do.
            if (PgFailures.stateOf(outage).equals("57P03")) {
                dropLink.run();
            }
            LoggerFactory.getLogger(CatalogWatch.class).debug("Could not look at the catalog", outage);
            return 0;
        }
    }

    private long look(PgSession session) {
        long after = session.flushedLsn();
        if (after == lookedAt && faultySince == null) {
            return 0;
        }
        long began = System.nanoTime();
        Publishing.View view = publishing.look(session);
        long took = Math.min(System.nanoTime() - began, PERIOD.toNanos());
        if (view.publication() == null || view.publication().oid() != start.publication()) {
            // Nothing that the server has skipped meanwhile stays unrepaired, since the next run finds this too.
            context.startOver();
            return took;
        }
        view = publishing.update(session, view);
        WatchedTables now = WatchedTables.of(view);
        boolean same = now.entries().equals(latest.entries());
        if (!same && pending.get() == null) {
            Set<Long> complete = complete(session, now, requireNonNull(view.publication()));
            pending.set(new WatchedTables.Sighting(now, after, session.flushedLsn(), complete));
            latest = now;
            same = true;
        }
        lookedAt = same ? after : -1;
        judge(publishing.faults(session, view));
        return took;
    }

    /** The newly published tables that are still without a page, or that a publication of all tables has had from their creation. */
    private Set<Long> complete(PgSession session, WatchedTables now, Publication.State publication) {
        Map<Long, WatchedTables.Entry> before = latest.byOid();
        Set<Long> complete = new HashSet<>();
        for (WatchedTables.Entry entry : now.entries()) {
            PgTable table = entry.table();
            WatchedTables.Entry known = before.get(table.oid());
            if ((known == null || known.membership().isEmpty())
                    && ((known == null
                                    && publication.allTables()
                                    && table.oid() > latest.highestOid()
                                    && table.storage().equals(Long.toString(table.oid())))
                            || session.holds(
                                    "SELECT sum(pg_relation_size(each)) = 0 FROM unnest(?::oid[]) each",
                                    PgSql.array(table.relations())))) {
                complete.add(table.oid());
            }
        }
        return complete;
    }

    private void judge(List<Finding> faults) {
        if (faults.isEmpty()) {
            if (faultySince != null) {
                context.recovered();
            }
            faultySince = null;
            return;
        }
        Finding first = faults.get(0);
        faultySince = requireNonNullElse(faultySince, Instant.now());
        if (Instant.now().isAfter(faultySince.plus(GRACE))) {
            throw first.toException();
        }
        context.retrying(new RetriableException(first.code(), first.message(), first.cure()));
    }

    @Override
    public void close() {
        closed.countDown();
        connection.close();
    }
}
