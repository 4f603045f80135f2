package io.duckula.task.binlog;

import io.duckula.task.rows.RowsEvent;

/** The type codes of binlog events; those from 160 up are MariaDB's. */
public final class EventTypes {
    static final int QUERY = 2;
    static final int STOP = 3;
    static final int ROTATE = 4;
    static final int FORMAT_DESCRIPTION = 15;
    static final int XID = 16;
    static final int EXECUTE_LOAD_QUERY = 18;
    static final int TABLE_MAP = 19;
    static final int INCIDENT = 26;
    static final int HEARTBEAT = 27;
    static final int GTID = 33;
    static final int ANONYMOUS_GTID = 34;
    static final int PREVIOUS_GTIDS = 35;
    static final int XA_PREPARE = 38;
    static final int TRANSACTION_PAYLOAD = 40;
    static final int HEARTBEAT_V2 = 41;
    static final int TAGGED_GTID = 42;
    static final int MARIA_GTID = 162;
    static final int MARIA_GTID_LIST = 163;
    static final int MARIA_START_ENCRYPTION = 164;
    static final int MARIA_COMPRESSED_QUERY = 165;

    private EventTypes() {}

    static boolean carriesRows(int type) {
        return RowsEvent.operationOf(type) != null;
    }

    /**
     * Events that are known to change nothing by themselves: the variables and file blocks of a statement, the SQL text
     * beside rows, group replication's bookkeeping, and MariaDB's markers.
     */
    static boolean isPassive(int type) {
        return switch (type) {
            case 5, 9, 11, 13, 14, 17, 28, 29, 36, 37, 160, 161, MARIA_START_ENCRYPTION, STOP, ROTATE -> true;
            default -> false;
        };
    }
}
