package io.duckula.task.snapshot;

import io.duckula.task.connection.MysqlSession;
import io.duckula.task.value.SqlNames;
import java.util.function.Predicate;

/** A read of one table that is under way. The table's definition cannot change until it ends. */
record TableRead(MysqlSession session, SnapshotTable table, ReadPosition position, String range) {

    /** The place before this read, with the version of its rows. */
    /**
     * Hands over the rows of the range as they arrive. It ends when the handler returns false, or at a row of more than about
     * {@code rowBytes}, which never reaches this process.
     *
     * @param tail further SQL, such as {@code AND a > 0 LIMIT 5}
     * @return whether every row was handed over and taken
     */
    public boolean forEachUpTo(String tail, long rowBytes, Predicate<SelectedRow> handler) {
        return SqlStatements.stream(session, subject(), select(rowBytes) + " " + tail, result -> {
            byte[] packet = RowPacketCodec.packetOf(result);
            return !SelectedRow.isWithheld(packet) && handler.test(new SelectedRow(table, packet));
        });
    }

    /**
     * Waits for every transaction that holds a row of the range, which a logged one does until it is visible. No row passes
     * the condition, so each lock is let go at once. Asking for every column keeps an index from answering alone.
     */
    void awaitRowLocks() {
        SqlStatements.stream(
                session, subject(), select(Long.MAX_VALUE) + " AND RAND() < 0 LOCK IN SHARE MODE", row -> true);
    }

    private String select(long rowBytes) {
        return "SELECT " + table.selectList(rowBytes) + " FROM " + SqlNames.quote(table.name()) + " " + range;
    }

    private String subject() {
        return "the table " + table.name();
    }
}
