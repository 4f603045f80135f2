package io.duckula.task.source;

import io.duckula.common.job.JobStore;
import io.duckula.common.net.ConnectionSettings;
import io.duckula.common.spool.Scratch;
import io.duckula.common.text.TextFiles;
import io.duckula.plugin.DuckulaException;
import io.duckula.task.binlog.FileBinlog;
import io.duckula.task.binlog.Locator;
import io.duckula.task.binlog.ServerBinlog;
import io.duckula.task.capture.CatalogRewinder;
import io.duckula.task.connection.MysqlSession;
import io.duckula.task.connection.ServerVersion;
import io.duckula.task.ddl.DdlSession;
import io.duckula.task.ddl.SchemaScript;
import io.duckula.task.history.Checkpoint;
import io.duckula.task.history.StoredPosition;
import io.duckula.task.history.TaskState;
import io.duckula.task.position.BinlogPosition;
import io.duckula.task.schema.MysqlCatalog;
import java.nio.file.Path;
import java.time.Clock;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Where the definitions of tables come from when files are read, beside the DDL and the names in the files themselves.
 * Each origin is optional, and they are asked in this order.
 *
 * @param script CREATE statements as of the start of the files
 * @param history a task's stored state, if the task has read past the files
 * @param server asked only if it still has the log from the position in question on, since later DDL must be undone
 */
public record FileSchemas(
        @Nullable Path script,
        @Nullable JobStore history,
        @Nullable ConnectionSettings server,
        Scratch scratch) {
    private static final int MAX_SCRIPT_BYTES = 48 << 20;

    MysqlCatalog atStartOf(FileBinlog files) {
        MysqlCatalog catalog = MysqlCatalog.unknown();
        if (script == null) {
            return catalog;
        }
        ServerVersion writer = files.writer();
        DdlSession session = new DdlSession("", 0, "utf8mb4", "", writer.number(), writer.mariaDb(), null);
        SchemaScript.load(TextFiles.readBytes(script, MAX_SCRIPT_BYTES), script.toString(), session, catalog);
        return catalog;
    }

    /** What the history and the server know of the tables as of a position in the files. */
    MysqlCatalog at(BinlogPosition position) {
        MysqlCatalog known = MysqlCatalog.unknown();
        if (history != null) {
            TaskState state = new TaskState(history, Clock.systemUTC());
            Checkpoint checkpoint = state.checkpoint();
            // Files do not say which server wrote them, so their GTIDs decide where they have any.
            MysqlCatalog stored = checkpoint == null
                    ? null
                    : state.catalogAt(StoredPosition.of(
                            position.byGtid() ? "" : checkpoint.position().server(), position));
            if (stored != null) {
                known.adoptUnknown(stored);
            }
        }
        if (server != null) {
            adoptFromServer(known, server, position);
        }
        return known;
    }

    private void adoptFromServer(MysqlCatalog known, ConnectionSettings settings, BinlogPosition position) {
        try (ServerBinlog log = new ServerBinlog(MysqlSession.open(settings), scratch)) {
            Locator locator = new Locator(log);
            if (locator.stillHas(position.at(), position.fileStamp())) {
                known.adoptUnknown(CatalogRewinder.at(log, position, database -> true));
            } else if (position.byGtid() && log.executedGtids().holds(position.passed())) {
                known.adoptUnknown(CatalogRewinder.at(log, locator.after(position.passed()), database -> true));
            }
        } catch (DuckulaException e) {
            LoggerFactory.getLogger(FileSchemas.class)
                    .warn("The server cannot tell the tables' definitions as of {}: {}", position, e.problem());
        }
    }
}
