package io.duckula.task.binlog;

import io.duckula.task.connection.ServerVersion;
import io.duckula.task.position.BinlogPosition;
import io.duckula.task.position.FilePosition;
import io.duckula.task.position.GtidSet;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** Reads the two events that lead every binlog file: its description, and the GTIDs of all earlier files. */
final class FileHeader {
    private static final int VERSION_BYTES = 50;

    private FileHeader() {}

    static BinlogPosition read(EventStream events) {
        try {
            Event event = events.next();
            if (event == null || event.type != EventTypes.FORMAT_DESCRIPTION) {
                throw new DamagedLogException("it does not begin with a format description");
            }
            FilePosition start = FilePosition.startOf(events.file());
            long stamp = event.timestampSeconds;
            GtidSet before = GtidSet.empty(version(event).mariaDb());
            do {
                event = events.next();
            } while (event != null && event.type == EventTypes.MARIA_START_ENCRYPTION);
            if (event != null
                    && (event.type == EventTypes.PREVIOUS_GTIDS || event.type == EventTypes.MARIA_GTID_LIST)) {
                before = GtidEvents.previousGtids(event);
            }
            return new BinlogPosition(start, stamp, before, null, !before.isEmpty(), stamp * 1000);
        } catch (DamagedLogException e) {
            throw e.at(new FilePosition(events.file(), events.offset()));
        } catch (BufferUnderflowException e) {
            throw new DamagedLogException("its header is too short", e).at(FilePosition.startOf(events.file()));
        }
    }

    /** The server that wrote a file, from its description. */
    static ServerVersion version(Event description) {
        return ServerVersion.parse(new String(
                description.data, description.bodyStart() + Short.BYTES, VERSION_BYTES, StandardCharsets.US_ASCII));
    }

    /** Only the first file after a start of the server has a time in this place. */
    static boolean marksServerStart(Event description) {
        ByteBuffer body = description.body();
        return body.getInt(body.position() + Short.BYTES + VERSION_BYTES) != 0;
    }
}
