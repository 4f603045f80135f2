package io.duckula.task.capture;

import static java.util.Objects.requireNonNull;

import io.duckula.task.binlog.Event;
import io.duckula.task.binlog.Scratch;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The undecoded rows events of one transaction: the first megabytes in memory, the rest on disk. */
final class RowSpool implements AutoCloseable {
    private static final int MEMORY_BYTES = 8 << 20;
    private static final int ENTRY_OVERHEAD_BYTES = 64;
    private static final int DISK_HEADER_BYTES = 3 * Integer.BYTES;
    private static final int DISK_BUFFER_BYTES = 1 << 16;

    /** One rows event; {@code table} is an index that the caller chose. The bytes are never changed. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Entry(int table, int type, byte[] data, int start, int end) {}

    /** A length to which the spool can be cut back. */
    record Level(long entries, long diskBytes) {}

    private final Scratch scratch;
    private final List<Entry> inMemory = new ArrayList<>(4);
    private long memoryBytes;
    private long entries;
    private long diskBytes;
    private @Nullable FileChannel file;
    private @Nullable DataOutputStream disk;

    RowSpool(Scratch scratch) {
        this.scratch = scratch;
    }

    long memoryBytes() {
        return memoryBytes;
    }

    void add(int table, Event event) {
        Entry entry = new Entry(table, event.type(), event.data(), event.bodyStart(), event.bodyEnd());
        entries++;
        if (file != null || memoryBytes >= MEMORY_BYTES) {
            write(entry);
            return;
        }
        if (!event.isExclusive()) {
            entry = new Entry(
                    table,
                    entry.type,
                    Arrays.copyOfRange(entry.data, entry.start, entry.end),
                    0,
                    entry.end - entry.start);
        }
        inMemory.add(entry);
        memoryBytes += entry.data.length + ENTRY_OVERHEAD_BYTES;
    }

    private void write(Entry entry) {
        try {
            if (disk == null) {
                file = scratch.open();
                disk = new DataOutputStream(
                        new BufferedOutputStream(Channels.newOutputStream(file), DISK_BUFFER_BYTES));
            }
            disk.writeInt(entry.table);
            disk.writeInt(entry.type);
            disk.writeInt(entry.end - entry.start);
            disk.write(entry.data, entry.start, entry.end - entry.start);
            diskBytes += DISK_HEADER_BYTES + entry.end - entry.start;
        } catch (IOException e) {
            throw scratch.failure(e);
        }
    }

    Level level() {
        return new Level(entries, diskBytes);
    }

    void cutBackTo(Level level) {
        entries = level.entries;
        diskBytes = level.diskBytes;
        while (inMemory.size() > entries) {
            memoryBytes -= inMemory.remove(inMemory.size() - 1).data.length + ENTRY_OVERHEAD_BYTES;
        }
        try {
            if (disk != null) {
                disk.flush();
                requireNonNull(file).truncate(diskBytes);
            }
        } catch (IOException e) {
            throw scratch.failure(e);
        }
    }

    /** Hands out every entry in order; nothing may be added afterwards. */
    void forEach(Consumer<Entry> out) {
        inMemory.forEach(out);
        long onDisk = entries - inMemory.size();
        if (disk == null) {
            return;
        }
        try {
            disk.flush();
            DataInputStream in = new DataInputStream(new BufferedInputStream(
                    Channels.newInputStream(requireNonNull(file).position(0)), DISK_BUFFER_BYTES));
            for (; onDisk > 0; onDisk--) {
                int table = in.readInt();
                int type = in.readInt();
                byte[] data = new byte[in.readInt()];
                in.readFully(data);
                out.accept(new Entry(table, type, data, 0, data.length));
            }
        } catch (IOException e) {
            throw scratch.failure(e);
        }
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
