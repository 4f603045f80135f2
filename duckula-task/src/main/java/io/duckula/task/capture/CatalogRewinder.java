package io.duckula.task.capture;

import io.duckula.common.rule.Rules;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.spool.RecordSpool;
import io.duckula.plugin.ByteSink;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.RetriableException;
import io.duckula.task.BinlogCodes;
import io.duckula.task.binlog.Binlog;
import io.duckula.task.binlog.ServerBinlog;
import io.duckula.task.connection.MysqlCodes;
import io.duckula.task.ddl.Statement;
import io.duckula.task.position.BinlogPosition;
import io.duckula.task.position.FilePosition;
import io.duckula.task.schema.CatalogReader;
import io.duckula.task.schema.MysqlCatalog;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Works out a server's catalog as of a past position in its log: it reads today's, and undoes the DDL logged since. A table
 * whose DDL cannot be undone exactly is left unknown.
 */
public final class CatalogRewinder {
    private static final int SNAPSHOT_ATTEMPTS = 3;
    private static final int VISIBILITY_WAIT_SECONDS = 60;
    private static final Rules NO_RULES = Rules.parse("");

    private CatalogRewinder() {}

    /** The tables of the chosen databases as of a position. */
    public static MysqlCatalog at(ServerBinlog server, BinlogPosition position, Predicate<String> databases) {
        try (DdlScan scan = new DdlScan(server, position, NO_RULES, Until.NEVER)) {
            MysqlCatalog catalog = snapshot(server, scan, databases);
            scan.newestFirst().forEach(step -> undo(step, catalog));
            return catalog;
        }
    }

    /**
     * As {@link #at}, but refuses before anything is delivered if captured rows up to {@code until} could not be decoded.
     *
     * @param alsoKnown what is known of that position from elsewhere
     */
    public static MysqlCatalog forFirstStart(
            ServerBinlog server,
            BinlogPosition position,
            Until until,
            Rules rules,
            Predicate<String> databases,
            MysqlCatalog alsoKnown) {
        try (DdlScan scan = new DdlScan(server, position, rules, until);
                RecordSpool unknownGoingBack = new RecordSpool(server.scratch())) {
            MysqlCatalog catalog = snapshot(server, scan, databases);
            unknownGoingBack.add(unknownAmong(scan.lastRows(), catalog));
            scan.newestFirst().forEach(step -> {
                undo(step, catalog);
                unknownGoingBack.add(unknownAmong(step.rowsBefore(), catalog));
            });
            catalog.adoptUnknown(alsoKnown);

            // What going back could not tell, going forward may: a table that is created in the log defines itself.
            MysqlCatalog forward = catalog.copy();
            Iterator<RecordSpool.Entry> unknownBeforeStep =
                    unknownGoingBack.newestFirst().iterator();
            scan.from(0).forEach(step -> {
                requireKnown(unknownBeforeStep.next(), forward, position);
                apply(step, forward);
            });
            requireKnown(unknownBeforeStep.next(), forward, position);
            return catalog;
        }
    }

    /** Applies the DDL between two positions to the catalog as of the first. */
    public static void replay(MysqlCatalog catalog, Binlog log, BinlogPosition from, FilePosition to) {
        try (DdlScan scan = new DdlScan(log, from, NO_RULES, Until.NEVER)) {
            scan.advanceTo(to);
            scan.from(0).forEach(step -> apply(step, catalog));
        }
    }

    /** The delta is taken, here and in {@link #undo}, so that the catalog does not collect the name of every table there ever was. */
    private static void apply(DdlScan.Step step, MysqlCatalog catalog) {
        step.statement().applyTo(catalog);
        catalog.takeDelta();
    }

    private static void undo(DdlScan.Step step, MysqlCatalog catalog) {
        step.statement().undoOn(catalog);
        catalog.takeDelta();
    }

    private static byte[] unknownAmong(Set<TableName> tables, MysqlCatalog catalog) {
        ByteSink unknown = new ByteSink();
        TableNotes.write(
                tables.stream().filter(table -> catalog.find(table) == null).toList(), catalog::whyUnknown, unknown);
        return unknown.toByteArray();
    }

    private static void requireKnown(RecordSpool.Entry unknownGoingBack, MysqlCatalog forward, BinlogPosition start) {
        TableNotes.read(ByteBuffer.wrap(unknownGoingBack.bytes())).forEach((table, because) -> {
            if (forward.find(table) == null) {
                throw new FatalException(
                        BinlogCodes.UNKNOWN_COLUMNS,
                        "Cannot start from " + start + ". " + SchemaTracker.unknownColumns(table, because),
                        SchemaTracker.liveCure(table));
            }
        });
    }

    /** The catalog as of where the scan then stands. */
    private static MysqlCatalog snapshot(ServerBinlog server, DdlScan scan, Predicate<String> databases) {
        scan.advanceTo(server.end());
        for (int attempt = 1; ; attempt++) {
            long settled = scan.end();
            awaitVisible(server, scan.position());
            MysqlCatalog catalog = server.session().call(connection -> CatalogReader.read(connection, databases));
            scan.advanceTo(server.end());
            if (scan.end() == settled || attempt == SNAPSHOT_ATTEMPTS) {
                scan.from(settled).forEach(step -> forgetTablesOf(step.statement(), catalog));
                return catalog;
            }
        }
    }

    /** A snapshot may or may not show DDL that ran while it was taken. */
    private static void forgetTablesOf(Statement statement, MysqlCatalog catalog) {
        MysqlCatalog undone = catalog.copy();
        statement.undoOn(undone);
        MysqlCatalog applied = catalog.copy();
        statement.applyTo(applied);
        Stream.of(undone, applied)
                .flatMap(changed -> changed.takeDelta().tables().keySet().stream())
                .forEach(table -> catalog.putUnknown(table, "it was being altered while the definitions were read"));
    }

    /** The log shows a statement before the server's catalog does, for long under semi-synchronous replication. */
    private static void awaitVisible(ServerBinlog server, BinlogPosition position) {
        if (!server.settings().hasGtids()
                || position.logged().isMariaDb()
                || position.logged().isEmpty()) {
            return;
        }
        String wait = "SELECT WAIT_FOR_EXECUTED_GTID_SET('" + position.logged() + "', " + VISIBILITY_WAIT_SECONDS + ")";
        if (!server.session().column(wait).equals(List.of("0"))) {
            throw new RetriableException(
                    MysqlCodes.COMMITS_HELD,
                    server + " has logged transactions that it has not committed for " + VISIBILITY_WAIT_SECONDS
                            + " seconds.",
                    "Check whether it is waiting for a semi-synchronous replica.");
        }
    }
}
