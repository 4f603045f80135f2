package io.duckula.task.binlog;

import io.duckula.common.spool.Scratch;
import io.duckula.task.rows.RowTooLargeException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** Cuts a stream of bytes into events, and verifies their checksums. */
final class EventReader implements Closeable {

    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int OVERSIZED_HEAD_BYTES = 8192;
    private static final int FILE_IN_USE_FLAG = 1;
    private static final int MIN_FORMAT_DESCRIPTION_BYTES = Event.HEADER_BYTES + 57 + 1 + Event.CHECKSUM_BYTES;

    private final InputStream in;
    private final Scratch scratch;
    private final byte[] buffer;
    private final Event event = new Event();
    private final CRC32 crc = new CRC32();
    private int position;
    private int limit;
    private boolean checksummed;

    EventReader(InputStream in, int bufferBytes, Scratch scratch) {
        this.in = in;
        this.buffer = new byte[bufferBytes];
        this.scratch = scratch;
    }

    /**
     * The next event, or null if the stream ends between two.
     *
     * @throws DamagedLogException if it ends inside one, or the event is corrupt
     */
    @Nullable
    Event next() throws IOException {
        releaseLast();
        if (!fill(Event.HEADER_BYTES)) {
            if (position == limit) {
                return null;
            }
            throw cutOff();
        }
        readHeader();
        if (event.size <= buffer.length) {
            if (!fill((int) event.size)) {
                throw cutOff();
            }
            hold(buffer, position, (int) event.size);
            position += (int) event.size;
            verify();
        } else if (event.size <= RowTooLargeException.LIMIT_BYTES) {
            hold(readLarge((int) event.size), 0, (int) event.size);
            verify();
        } else {
            spill();
        }
        return event;
    }

    /** Whether events end with a checksum, as the last format description has said. */
    boolean isChecksummed() {
        return checksummed;
    }

    /** Memory is taken as data arrives, not on the word of a header that may be corrupt. */
    private byte[] readLarge(int size) throws IOException {
        byte[] bytes = new byte[0];
        while (bytes.length < size) {
            int filled = bytes.length;
            bytes = Arrays.copyOf(bytes, (int) Math.min(size, Math.max(2L * buffer.length, 8L * filled)));
            readFully(bytes, filled, bytes.length - filled);
        }
        return bytes;
    }

    private void readHeader() {
        event.timestampSeconds = unsignedInt(buffer, position);
        event.type = buffer[position + 4] & 0xff;
        event.serverId = unsignedInt(buffer, position + 5);
        event.size = unsignedInt(buffer, position + 9);
        event.headerOffset = unsignedInt(buffer, position + 13);
        event.flags = buffer[position + Event.FLAGS_OFFSET] & 0xff;
        int minimum = event.type == EventTypes.FORMAT_DESCRIPTION ? MIN_FORMAT_DESCRIPTION_BYTES : Event.HEADER_BYTES;
        if (event.size < minimum) {
            throw new DamagedLogException("an event claims a size of " + event.size + " bytes");
        }
    }

    private void hold(byte[] data, int start, int length) {
        event.data = data;
        event.exclusive = data != buffer;
        event.start = start;
        event.end = start + length;
    }

    private void verify() {
        if (event.type == EventTypes.FORMAT_DESCRIPTION) {
            checksummed = event.data[event.end - Event.CHECKSUM_BYTES - 1] != 0;
            // The server sets this flag on the file that it is writing, after taking the checksum.
            event.data[event.start + Event.FLAGS_OFFSET] &= ~FILE_IN_USE_FLAG;
        }
        // An event that the server makes up may come before the description that says whether checksums are on.
        boolean madeUp = event.type == EventTypes.ROTATE && event.isMadeUp();
        if (!checksummed && !madeUp) {
            return;
        }
        int checksumAt = event.end - Event.CHECKSUM_BYTES;
        crc.reset();
        crc.update(event.data, event.start, checksumAt - event.start);
        if (checksumAt >= event.bodyStart() && crc.getValue() == unsignedInt(event.data, checksumAt)) {
            event.end = checksumAt;
        } else if (!madeUp) {
            throw wrongChecksum();
        }
    }

    private void spill() throws IOException {
        FileChannel file = scratch.open();
        event.overflow = file;
        byte[] chunk = new byte[OVERSIZED_HEAD_BYTES * 8];
        crc.reset();
        for (long left = event.size - (checksummed ? Event.CHECKSUM_BYTES : 0); left > 0; left -= chunk.length) {
            int count = (int) Math.min(left, chunk.length);
            readFully(chunk, 0, count);
            if (file.position() == 0) {
                hold(Arrays.copyOf(chunk, OVERSIZED_HEAD_BYTES), 0, OVERSIZED_HEAD_BYTES);
            }
            crc.update(chunk, 0, count);
            scratch.write(file, ByteBuffer.wrap(chunk, 0, count));
        }
        if (checksummed) {
            readFully(chunk, 0, Event.CHECKSUM_BYTES);
            if (crc.getValue() != unsignedInt(chunk, 0)) {
                throw wrongChecksum();
            }
            scratch.write(file, ByteBuffer.wrap(chunk, 0, Event.CHECKSUM_BYTES));
        }
    }

    private boolean fill(int count) throws IOException {
        if (limit - position >= count) {
            return true;
        }
        System.arraycopy(buffer, position, buffer, 0, limit - position);
        limit -= position;
        position = 0;
        while (limit < count) {
            int read = in.read(buffer, limit, buffer.length - limit);
            if (read < 0) {
                return false;
            }
            limit += read;
        }
        return true;
    }

    private void readFully(byte[] target, int offset, int count) throws IOException {
        int buffered = Math.min(count, limit - position);
        System.arraycopy(buffer, position, target, offset, buffered);
        position += buffered;
        if (in.readNBytes(target, offset + buffered, count - buffered) < count - buffered) {
            throw cutOff();
        }
    }

    private static long unsignedInt(byte[] bytes, int at) {
        return Integer.toUnsignedLong((int) INT.get(bytes, at));
    }

    private static DamagedLogException cutOff() {
        return new DamagedLogException("it is cut off inside an event");
    }

    private static DamagedLogException wrongChecksum() {
        return new DamagedLogException("an event does not match its checksum");
    }

    private void releaseLast() throws IOException {
        event.data = buffer;
        if (event.overflow != null) {
            event.overflow.close();
            event.overflow = null;
        }
    }

    @Override
    public void close() throws IOException {
        try (in) {
            releaseLast();
        }
    }
}
