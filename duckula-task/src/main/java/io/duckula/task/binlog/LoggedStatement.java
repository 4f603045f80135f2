package io.duckula.task.binlog;

import static java.util.Objects.requireNonNull;

import io.duckula.task.connection.ServerVersion;
import io.duckula.task.ddl.Statement;
import java.nio.ByteBuffer;

/** The event of a statement as bytes, so that the statement can wait on disk and be parsed again to the same result. */
public final class LoggedStatement {
    private static final int HEAD_BYTES = 3 * Integer.BYTES + 1;

    private LoggedStatement() {}

    public static byte[] toBytes(Event event, ServerVersion version) {
        return ByteBuffer.allocate(HEAD_BYTES + event.end - event.start)
                .putInt(event.type)
                .putInt(event.flags)
                .putInt(version.number())
                .put((byte) (version.mariaDb() ? 1 : 0))
                .put(event.data, event.start, event.end - event.start)
                .array();
    }

    public static Statement parse(byte[] bytes) {
        ByteBuffer head = ByteBuffer.wrap(bytes);
        Event event = new Event();
        event.type = head.getInt();
        event.flags = head.getInt();
        event.data = bytes;
        event.start = HEAD_BYTES;
        event.end = bytes.length;
        return requireNonNull(QueryEvent.parse(event, new ServerVersion(head.getInt(), head.get() != 0)));
    }
}
