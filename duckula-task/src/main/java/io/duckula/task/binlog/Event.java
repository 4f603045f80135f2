package io.duckula.task.binlog;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/** The event that a stream last read. The stream reuses it, and the bytes under it, for the next one. */
public final class Event {
    static final int HEADER_BYTES = 19;
    static final int CHECKSUM_BYTES = 4;
    static final int FLAGS_OFFSET = 17;
    static final int IGNORABLE_FLAG = 0x80;
    private static final int ARTIFICIAL_FLAG = 0x20;

    int type;
    long timestampSeconds;
    long serverId;
    int flags;

    /** The low 32 bits of the event's end offset, as its header has them. MariaDB leaves it 0 inside a transaction. */
    long headerOffset;

    /** The size in the log, with header and checksum. */
    long size;

    byte[] data = {};
    int start;
    int end;

    /** Whether {@link #data} holds this event alone and will not be reused. */
    boolean exclusive;

    /** The whole of an event that is too large for the heap; {@link #data} then has only its first bytes. */
    @Nullable
    FileChannel overflow;

    Event() {}

    public int type() {
        return type;
    }

    public long size() {
        return size;
    }

    /** The array that holds the body, from {@link #bodyStart} to {@link #bodyEnd}, without header and checksum. */
    public byte[] data() {
        return data;
    }

    public int bodyStart() {
        return start + HEADER_BYTES;
    }

    public int bodyEnd() {
        return end;
    }

    /** Whether the body is cut short, because the event is too large for the heap. */
    public boolean isOversized() {
        return overflow != null;
    }

    /** Whether {@link #data} may be kept as it is. */
    public boolean isExclusive() {
        return exclusive;
    }

    /** The body, little-endian. */
    public ByteBuffer body() {
        return ByteBuffer.wrap(data, bodyStart(), end - bodyStart()).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Whether the server made this event up for a replica, so that it takes no room in the log. */
    boolean isMadeUp() {
        boolean leadsAStream = type == EventTypes.ROTATE || type == EventTypes.FORMAT_DESCRIPTION;
        return (leadsAStream && headerOffset == 0) || (flags & ARTIFICIAL_FLAG) != 0 || isHeartbeat();
    }

    boolean isHeartbeat() {
        return type == EventTypes.HEARTBEAT || type == EventTypes.HEARTBEAT_V2;
    }

    /** The event's bytes in the log, from {@code skipped} bytes after its start; the checksum may follow. */
    InputStream bytesFrom(int skipped) throws IOException {
        if (overflow == null) {
            return new ByteArrayInputStream(data, start + skipped, (int) size - skipped);
        }
        return Channels.newInputStream(overflow.position(skipped));
    }
}
