package io.duckula.task.source;

import io.duckula.common.job.JobContext;
import io.duckula.common.net.ConnectionSettings;
import io.duckula.common.request.Cause;
import io.duckula.common.spec.TaskSpec;
import io.duckula.common.spool.Scratch;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.InvalidInputException;
import io.duckula.task.binlog.Locator;
import io.duckula.task.binlog.ServerBinlog;
import io.duckula.task.capture.CatalogRewinder;
import io.duckula.task.capture.Until;
import io.duckula.task.history.Checkpoint;
import io.duckula.task.history.SchemaHistory;
import io.duckula.task.history.StoredPosition;
import io.duckula.task.history.TaskState;
import io.duckula.task.position.PositionSpec;
import io.duckula.task.schema.MysqlCatalog;
import java.time.Clock;
import org.jspecify.annotations.Nullable;

/** Changes to the state of a stopped task, whose lock the caller holds. */
public final class TaskPositions {
    private final TaskSpec task;
    private final ConnectionSettings settings;
    private final ServerSelector connector;
    private final JobContext context;
    private final TaskState state;

    public TaskPositions(TaskSpec task, ConnectionSettings settings, Scratch scratch, JobContext context) {
        this.task = task;
        this.settings = settings;
        this.connector = new ServerSelector(settings, scratch, false, new LogCoverage(task.rules()));
        this.context = context;
        this.state = new TaskState(context.store(), Clock.systemUTC());
    }

    /** Moves the checkpoint, and returns the new one. Passing over changes is a cause of drift. */
    public StoredPosition move(String typed, TaskStart positions, @Nullable String preferredServer) {
        return move(typed, positions, preferredServer, null);
    }

    /**
     * Moves a checkpoint that the server has purged to the log's end, after raising the cause. It returns false, and changes
     * nothing, unless this is the log that the checkpoint was taken in: any other may belong to other tables.
     */
    boolean skipPurged(Cause purged, TaskStart positions, @Nullable String preferredServer) {
        Checkpoint old = state.checkpoint();
        try (ServerBinlog server = connector.open(preferredServer)) {
            if (old == null
                    || !old.position().server().equals(server.settings().identity())
                    || (old.position().byGtid()
                            && !server.executedGtids()
                                    .holds(old.position().inLog().passed()))) {
                return false;
            }
        }
        move("now", positions, old.position().server(), purged);
        return true;
    }

    /** {@code cause} is raised for the changes that are passed over; null for that of a move by hand. */
    private StoredPosition move(
            String typed, TaskStart positions, @Nullable String preferredServer, @Nullable Cause cause) {
        // A misspelt position is refused before any server is asked.
        PositionSpec.parse(typed, settings.zone());
        Checkpoint old = state.checkpoint();
        ServerSelector.Attachment target = connector.attach(preferredServer, server -> positions.locate(typed, server));
        try (ServerBinlog server = target.server()) {
            StoredPosition position = StoredPosition.of(server.settings().identity(), target.position());
            MysqlCatalog catalog = state.catalogAt(position);
            if (catalog == null || lacksCapturedTables(catalog)) {
                MysqlCatalog known = catalog != null ? catalog : carriedForward(old, position, server);
                catalog = CatalogRewinder.forFirstStart(
                        server, target.position(), Until.NEVER, task.rules(), database -> true, known);
            }
            if (old == null) {
                SourceCheck.announce(server, catalog, task.rules(), context);
            } else if (cause != null) {
                context.drifted(cause);
            } else if (!position.isAtOrBefore(old.position()) && !state.wasDeliveredBeforeRewind(position)) {
                context.drifted(Cause.ofAll(
                        "moved",
                        "The position was moved from " + old.position().at() + " to " + position.at()
                                + ", so the changes between them, if any, were not delivered.",
                        "Run `duckula resync " + task.id()
                                + "`, or replay them from binlog files with an offline job."));
            }
            state.moveTo(position, old == null ? task.rules().text() : old.rules(), catalog, "set to " + typed.strip());
            return position;
        }
    }

    private boolean lacksCapturedTables(MysqlCatalog catalog) {
        return catalog.entries().entrySet().stream()
                .filter(table -> table.getValue().equals(SchemaHistory.NOT_KEPT))
                .anyMatch(table -> task.rules().match(table.getKey()) != null);
    }

    /** Whether no server of the source can be read on from the checkpoint, or there is none. It needs no lock. */
    public static boolean isLost(
            @Nullable Checkpoint checkpoint,
            ConnectionSettings settings,
            Scratch scratch,
            @Nullable String preferredServer) {
        if (checkpoint == null) {
            return true;
        }
        ServerSelector connector = new ServerSelector(settings, scratch, false);
        // A server that refuses the account, or is set up wrongly, says nothing about the position.
        connector.open(preferredServer).close();
        try {
            connector.resume(checkpoint.position(), preferredServer).server().close();
            return false;
        } catch (FatalException gap) {
            return true;
        }
    }

    /** The tracked catalog with the DDL up to a later position applied, if that stretch of the log can still be read. */
    private MysqlCatalog carriedForward(@Nullable Checkpoint old, StoredPosition to, ServerBinlog server) {
        StoredPosition from = old == null ? null : old.position();
        if (from == null
                || !from.server().equals(to.server())
                || !from.isAtOrBefore(to)
                || !new Locator(server).stillHas(from.at(), from.fileStamp())) {
            return MysqlCatalog.unknown();
        }
        MysqlCatalog catalog = state.catalog();
        try {
            CatalogRewinder.replay(catalog, server, from.inLog(), to.at());
            return catalog;
        } catch (FatalException damagedStretch) {
            return MysqlCatalog.unknown();
        }
    }

    /** Replaces the tracked definitions by the server's, as of the checkpoint, which stays; returns that. */
    public StoredPosition refreshSchema() {
        Checkpoint checkpoint = state.checkpoint();
        if (checkpoint == null) {
            throw new InvalidInputException(
                    "The task '" + task.id() + "' has never run, so it tracks no schema.",
                    "It reads the schema at its first start.");
        }
        ServerSelector.Attachment attachment = connector.resume(checkpoint.position(), null);
        try (ServerBinlog server = attachment.server()) {
            MysqlCatalog catalog = CatalogRewinder.at(server, attachment.position(), database -> true);
            catalog.adoptUnknown(state.catalog());
            state.moveTo(checkpoint.position(), checkpoint.rules(), catalog, "schema refreshed");
            return checkpoint.position();
        }
    }
}
