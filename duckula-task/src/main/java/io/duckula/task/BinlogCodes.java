package io.duckula.task;

import io.duckula.plugin.Code;
import java.util.Set;

/** The codes of reading a binlog. */
public final class BinlogCodes {
    public static final Code DAMAGED = Code.of("binlog-damaged");
    public static final Code DATABASE_EXCLUDED = Code.of("binlog-database-excluded");
    public static final Code FILES_MISSING = Code.of("binlog-files-missing");
    public static final Code FILTERED = Code.of("binlog-filtered");
    public static final Code HISTORY_DAMAGED = Code.of("binlog-history-damaged");
    public static final Code INVALID_EVENT = Code.of("binlog-invalid-event");
    public static final Code PARTIAL_ROW = Code.of("binlog-partial-row");
    public static final Code PURGED = Code.of("binlog-purged");
    public static final Code REPLICA_UPDATES = Code.of("binlog-replica-updates");
    public static final Code RESET = Code.of("binlog-reset");
    public static final Code RETENTION = Code.of("binlog-retention");
    public static final Code ROW_TOO_LARGE = Code.of("binlog-row-too-large");
    public static final Code SCHEMA_MISMATCH = Code.of("binlog-schema-mismatch");
    public static final Code STATEMENT = Code.of("binlog-statement");
    public static final Code UNKNOWN_COLUMNS = Code.of("binlog-unknown-columns");
    public static final Code UNKNOWN_EVENT = Code.of("binlog-unknown-event");
    public static final Code XA_LOST = Code.of("binlog-xa-lost");

    /** The failures at a transaction that no setting lets a task deliver, so that it can only be moved past it. */
    public static final Set<Code> UNPASSABLE = Set.of(STATEMENT, PARTIAL_ROW, UNKNOWN_EVENT, XA_LOST);

    private BinlogCodes() {}
}
