package io.duckula.common.spool;

import static java.util.Objects.requireNonNull;

import io.duckula.plugin.ByteSink;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Any number of records in bounded memory, to be read in either direction. The latest are in memory and the others on disk,
 * so a short spool never opens a file. Each record lies between two copies of its length. One thread at a time uses it.
 */
public final class RecordSpool implements AutoCloseable {
    private static final int MEMORY_BYTES = 256 * 1024;
    private static final int FRAME_BYTES = 2 * Integer.BYTES;

    private final Scratch scratch;
    private final ByteSink latest = new ByteSink();
    private @Nullable FileChannel file;
    private long onDisk;

    /** A record, and where it lies. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Entry(long start, byte[] bytes) {
        public long end() {
            return start + bytes.length + FRAME_BYTES;
        }
    }

    public RecordSpool(Scratch scratch) {
        this.scratch = scratch;
    }

    /** Where the next record will start. */
    public long end() {
        return onDisk + latest.size();
    }

    public int memoryBytes() {
        return latest.array().length;
    }

    public void add(byte[] record) {
        byte[] length = ByteBuffer.allocate(Integer.BYTES).putInt(record.length).array();
        latest.write(length);
        if (latest.size() + (long) record.length > MEMORY_BYTES) {
            store(latest.array(), latest.size());
            latest.clear();
            store(record, record.length);
        } else {
            latest.write(record);
        }
        latest.write(length);
    }

    private void store(byte[] bytes, int length) {
        try {
            if (file == null) {
                file = scratch.open();
            }
            scratch.write(file.position(onDisk), ByteBuffer.wrap(bytes, 0, length));
            onDisk += length;
        } catch (IOException e) {
            throw scratch.failure(e);
        }
    }

    /** The records from a place on, oldest first. Each is read only when it is asked for. */
    public Stream<Entry> from(long start) {
        return Stream.iterate(startingAt(start), Objects::nonNull, entry -> startingAt(entry.end()));
    }

    /** All records, newest first. Each is read only when it is asked for. */
    public Stream<Entry> newestFirst() {
        return Stream.iterate(endingAt(end()), Objects::nonNull, entry -> endingAt(entry.start()));
    }

    /** The record that starts at a place, or null at the end. */
    public @Nullable Entry startingAt(long start) {
        return start == end() ? null : new Entry(start, read(start + Integer.BYTES, lengthAt(start)));
    }

    /** The record that ends at a place, or null at the beginning. */
    public @Nullable Entry endingAt(long end) {
        return end == 0 ? null : startingAt(end - FRAME_BYTES - lengthAt(end - Integer.BYTES));
    }

    /** Forgets the records from a place on. */
    public void cutBackTo(long end) {
        latest.setSize((int) Math.max(0, end - onDisk));
        try {
            if (end < onDisk) {
                onDisk = end;
                requireNonNull(file).truncate(end);
            }
        } catch (IOException e) {
            throw scratch.failure(e);
        }
    }

    private int lengthAt(long at) {
        return ByteBuffer.wrap(read(at, Integer.BYTES)).getInt();
    }

    /** A record and each of its lengths lie wholly on disk or wholly in memory. */
    private byte[] read(long start, int length) {
        if (start >= onDisk) {
            int from = (int) (start - onDisk);
            return Arrays.copyOfRange(latest.array(), from, from + length);
        }
        ByteBuffer bytes = ByteBuffer.allocate(length);
        try {
            while (bytes.hasRemaining()) {
                if (requireNonNull(file).read(bytes, start + bytes.position()) < 0) {
                    throw new EOFException();
                }
            }
        } catch (IOException e) {
            throw scratch.failure(e);
        }
        return bytes.array();
    }

    @Override
    public void close() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            throw scratch.failure(e);
        }
    }
}
