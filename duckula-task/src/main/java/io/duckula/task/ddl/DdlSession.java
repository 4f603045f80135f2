package io.duckula.task.ddl;

import org.jspecify.annotations.Nullable;

/**
 * The settings under which the server ran a statement, as its query event records them.
 *
 * @param defaultDatabase empty if there was none
 * @param clientCharset MySQL's name for the charset of the statement's bytes
 * @param serverCharset the default for a new database; empty if unknown
 * @param serverVersion such as 80402 for 8.4.2
 * @param explicitDefaultsForTimestamp null if the event does not say, which means the version's default
 * @param usedTemporaryTable the event header's LOG_EVENT_THREAD_SPECIFIC_F (0x4): the statement, or the
 *     routine that ran it, used a temporary table
 * @param bypassedDictionary whether MySQL 8 or later logged it without the XID that each change of its dictionary has
 */
public record DdlSession(
        String defaultDatabase,
        long sqlMode,
        String clientCharset,
        String serverCharset,
        int serverVersion,
        boolean mariaDb,
        @Nullable Boolean explicitDefaultsForTimestamp,
        boolean usedTemporaryTable,
        boolean bypassedDictionary) {

    /** A session whose statement used no temporary table. */
    public DdlSession(
            String defaultDatabase,
            long sqlMode,
            String clientCharset,
            String serverCharset,
            int serverVersion,
            boolean mariaDb,
            @Nullable Boolean explicitDefaultsForTimestamp) {
        this(
                defaultDatabase,
                sqlMode,
                clientCharset,
                serverCharset,
                serverVersion,
                mariaDb,
                explicitDefaultsForTimestamp,
                false,
                false);
    }

    boolean has(SqlMode mode) {
        return mode.isIn(sqlMode);
    }

    boolean isStrict() {
        return has(SqlMode.STRICT_TRANS_TABLES) || has(SqlMode.STRICT_ALL_TABLES);
    }

    boolean isAtLeast(int mysqlVersion, int mariaDbVersion) {
        return serverVersion >= (mariaDb ? mariaDbVersion : mysqlVersion);
    }

    boolean timestampsAreNullable() {
        return explicitDefaultsForTimestamp != null ? explicitDefaultsForTimestamp : isAtLeast(80002, 101000);
    }

    /** For text that is not what a client ran, so that the lack of an XID says nothing about it. */
    DdlSession with(String database, long mode, String charset) {
        return new DdlSession(
                database,
                mode,
                charset,
                serverCharset,
                serverVersion,
                mariaDb,
                explicitDefaultsForTimestamp,
                usedTemporaryTable,
                false);
    }
}
