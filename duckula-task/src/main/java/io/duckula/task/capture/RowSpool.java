package io.duckula.task.capture;

import static java.util.Objects.requireNonNull;

import io.duckula.common.spool.Scratch;
import io.duckula.task.binlog.Event;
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
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** The undecoded rows events of one transaction: the first megabytes in memory, the rest on disk. */
final class RowSpool implements AutoCloseable {
    private static final int MEMORY_BYTES =
            (int) Math.min(8 << 20, Runtime.getRuntime().maxMemory() / 30);
    private static final int ENTRY_OVERHEAD_BYTES = 64;
    private static final int DISK_HEADER_BYTES = 3 * Integer.BYTES;
    private static final int DISK_BUFFER_BYTES = 1 << 16;

    /** Below the buffer's size, since a channel's stream would hold on to an array that it was given directly. */
    private static final int PIECE_BYTES = DISK_BUFFER_BYTES / 2;

    /** One rows event; {@code table} is an index that the caller chose. The bytes are never changed. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Entry(int table, int type, byte[] data, int start, int end) {}

    /** A length to which the spool can be cut back. */
    record Level(long entries, long diskBytes) {
        static final Level EMPTY = new Level(0, 0);
    }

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
        if (file != null || memoryBytes + event.size() > MEMORY_BYTES) {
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
            for (int at = entry.start; at < entry.end; at += PIECE_BYTES) {
                disk.write(entry.data, at, Math.min(PIECE_BYTES, entry.end - at));
            }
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

    /**
     * Hands out the entries of the chosen tables in order; nothing may be added afterwards.
     *
     * @param beforeLarge runs before an entry is loaded that is too large to be in memory beside another such
     */
    void forEach(IntPredicate chosen, Runnable beforeLarge, Consumer<Entry> out) {
        for (Entry entry : inMemory) {
            if (chosen.test(entry.table)) {
                out.accept(entry);
            }
        }
        if (disk == null) {
            return;
        }
        try {
            disk.flush();
            DataInputStream in = new DataInputStream(new BufferedInputStream(
                    Channels.newInputStream(requireNonNull(file).position(0)), DISK_BUFFER_BYTES));
            for (long onDisk = entries - inMemory.size(); onDisk > 0; onDisk--) {
                int table = in.readInt();
                int type = in.readInt();
                int length = in.readInt();
                if (!chosen.test(table)) {
                    in.skipNBytes(length);
                    continue;
                }
                if (length > MEMORY_BYTES) {
                    beforeLarge.run();
                }
                out.accept(new Entry(table, type, load(in, length), 0, length));
            }
        } catch (IOException e) {
            throw scratch.failure(e);
        }
    }

    private static byte[] load(DataInputStream in, int length) throws IOException {
        byte[] data = new byte[length];
        for (int at = 0; at < length; at += PIECE_BYTES) {
            in.readFully(data, at, Math.min(PIECE_BYTES, length - at));
        }
        return data;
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
