package io.duckula.task.source;

import static java.util.Objects.requireNonNull;

import io.duckula.common.Backoff;
import io.duckula.common.net.ConnectionSettings;
import io.duckula.common.spool.Scratch;
import io.duckula.plugin.RetriableException;
import io.duckula.task.binlog.ServerBinlog;
import io.duckula.task.capture.VersionScale;
import io.duckula.task.connection.MysqlCodes;
import io.duckula.task.connection.MysqlSession;
import io.duckula.task.connection.ServerVersion;
import io.duckula.task.history.VersionBase;
import io.duckula.task.position.BinlogPosition;
import io.duckula.task.position.FilePosition;
import io.duckula.task.position.GtidSet;
import io.duckula.task.snapshot.ReadPosition;
import io.duckula.task.snapshot.ReadServer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Takes the positions of reads on one server, and gives them the versions that a task reading its log would. */
public final class VersionedServer implements ReadServer {
    private static final Duration VISIBILITY_LIMIT = Duration.ofSeconds(30);
    private static final Duration RENEWAL_PERIOD = Duration.ofSeconds(15);

    private final ServerBinlog log;
    private final VersionBase versions;
    private final VersionScale scale;
    private long renewedNanos = System.nanoTime();
    private long renewedProgress = -1;
    private @Nullable BinlogPosition fileStart;

    private VersionedServer(ServerBinlog log, VersionBase versions) {
        this.log = log;
        this.versions = versions;
        this.scale = versions.scaleFor(log);
    }

    /** Connects to the server that the instance's tasks read, choosing among its hosts as they do. */
    public static ReadServer.Connector connector(ConnectionSettings settings, VersionBase versions, Scratch scratch) {
        ServerSelector servers = new ServerSelector(settings, scratch, true);
        return () -> {
            ServerBinlog log = servers.open(versions.server());
            try {
                return new VersionedServer(log, versions);
            } catch (RuntimeException e) {
                log.close();
                throw e;
            }
        };
    }

    @Override
    public MysqlSession session() {
        return log.session();
    }

    @Override
    public ServerVersion version() {
        return log.settings().version();
    }

    @Override
    public boolean awaitVisible() {
        if (version().mariaDb()) {
            awaitSnapshot(end());
        } else if (log.settings().hasGtids()) {
            awaitOwnedGtids();
        }
        return log.settings().hasGtids();
    }

    @Override
    public ReadPosition position() {
        FilePosition end;
        GtidSet logged = GtidSet.empty(version().mariaDb());
        boolean visible = true;
        if (scale.byGtid()) {
            // What is executed is visible, and after this wait it includes all that the log held at the call.
            awaitOwnedGtids();
            Map<String, String> sets = session()
                    .query("SELECT @@global.gtid_executed AS executed, @@global.gtid_purged AS purged")
                    .get(0);
            end = end();
            // A restored backup leaves GTIDs that were never logged, which a reader of the log does not count.
            logged = gtids(sets.get("executed")).minus(gtids(sets.get("purged")).minus(loggedBefore(end.file())));
        } else {
            end = end();
            visible = awaitVisible();
        }
        long progress = scale.progress(end, logged);
        requireCurrentBase(progress);
        return new ReadPosition(Math.addExact(scale.base(), progress) - 1, visible);
    }

    private FilePosition end() {
        Map<String, String> status = log.status();
        return new FilePosition(requireNonNull(status.get("file")), Long.parseLong(status.get("position")));
    }

    private GtidSet loggedBefore(String file) {
        BinlogPosition start = fileStart;
        if (start == null || !start.at().file().equals(file)) {
            start = log.startOf(file);
            fileStart = start;
        }
        return start.logged();
    }

    /** A transaction owns its GTID from just before it is logged until it is visible, or rolled back. */
    private void awaitOwnedGtids() {
        long deadline = System.nanoTime() + VISIBILITY_LIMIT.toNanos();
        GtidSet pending = ownedGtids();
        while (!pending.isEmpty()
                && !session()
                        .column("SELECT WAIT_FOR_EXECUTED_GTID_SET('" + pending + "', 1)")
                        .equals(List.of("0"))) {
            pending = pending.minus(pending.minus(ownedGtids()));
            if (System.nanoTime() - deadline > 0) {
                throw notVisible("the transactions " + pending);
            }
        }
    }

    private GtidSet ownedGtids() {
        // Each number is followed by the thread that owns it.
        return gtids(session().column("SELECT @@global.gtid_owned").get(0).replaceAll("#\\d+", ""));
    }

    private static GtidSet gtids(@Nullable String text) {
        return GtidSet.parse(requireNonNull(text), false);
    }

    /** Outside a transaction, MariaDB's snapshot position is the end of the last commit that is visible. */
    private void awaitSnapshot(FilePosition end) {
        long deadline = System.nanoTime() + VISIBILITY_LIMIT.toNanos();
        Backoff pauses = new Backoff(Duration.ofMillis(1), Duration.ofMillis(100));
        while (true) {
            Map<String, String> status = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
            session()
                    .query("SHOW STATUS LIKE 'binlog_snapshot%'")
                    .forEach(row -> status.put(row.get("variable_name"), row.get("value")));
            FilePosition visible = new FilePosition(
                    requireNonNull(status.get("binlog_snapshot_file")),
                    Long.parseLong(status.get("binlog_snapshot_position")));
            if (visible.compareTo(end) >= 0) {
                return;
            }
            if (System.nanoTime() - deadline > 0 || !pauses.pause()) {
                throw notVisible("the transactions up to " + end);
            }
        }
    }

    private RetriableException notVisible(String what) {
        return new RetriableException(
                MysqlCodes.COMMITS_HELD,
                log + " has logged " + what + ", but does not show them to queries yet.",
                "Check whether it is waiting for a semi-synchronous replica.");
    }

    /**
     * A new base is set only {@link VersionScale#FILE_SPAN} above the highest progress that is on record, so the record is
     * renewed before a read gets that far ahead. Renewing also notices a log that was reset.
     */
    private void requireCurrentBase(long progress) {
        boolean due = renewedProgress < 0
                || progress < renewedProgress
                || progress - renewedProgress >= VersionScale.FILE_SPAN / 2
                || System.nanoTime() - renewedNanos > RENEWAL_PERIOD.toNanos();
        if (!versions.isSetTo(scale) || (due && !versions.scaleFor(log).equals(scale))) {
            throw new RetriableException(
                    MysqlCodes.FAILED_OVER,
                    "The instance no longer counts its versions as it did on " + log
                            + ": it has failed over, or its binlog was reset.",
                    "The job connects afresh by itself.");
        }
        if (due) {
            renewedProgress = progress;
            renewedNanos = System.nanoTime();
            fileStart = null;
        }
    }

    @Override
    public void close() {
        log.close();
    }
}
