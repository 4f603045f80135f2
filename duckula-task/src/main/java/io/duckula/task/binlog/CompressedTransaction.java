package io.duckula.task.binlog;

import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import io.duckula.common.spool.Scratch;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.function.Consumer;

/** Unpacks the events of a transaction that MySQL compressed, as a stream, so that its size does not matter. */
final class CompressedTransaction {
    private static final int END_OF_FIELDS = 0;
    private static final int PAYLOAD_SIZE_FIELD = 1;
    private static final int ALGORITHM_FIELD = 2;
    private static final int ZSTD = 0;
    private static final int UNCOMPRESSED = 255;
    private static final int BUFFER_BYTES = 16 * 1024;

    private CompressedTransaction() {}

    static void unpack(Event payload, Scratch scratch, Consumer<Event> out) {
        ByteBuffer body = payload.body();
        long size = 0;
        long algorithm = ZSTD;
        for (long field = packed(body); field != END_OF_FIELDS; field = packed(body)) {
            int length = (int) packed(body);
            if (field == PAYLOAD_SIZE_FIELD) {
                size = packed(body);
            } else if (field == ALGORITHM_FIELD) {
                algorithm = packed(body);
            } else {
                body.position(body.position() + Math.max(0, length));
            }
        }
        if (algorithm != ZSTD && algorithm != UNCOMPRESSED) {
            throw new DamagedLogException("a transaction is compressed with the unknown algorithm " + algorithm);
        }
        try (InputStream packed = new Limited(payload.bytesFrom(body.position() - payload.start), size);
                EventReader events = new EventReader(
                        algorithm == ZSTD
                                ? new ZstdInputStreamNoFinalizer(packed, RecyclingBufferPool.INSTANCE)
                                : packed,
                        BUFFER_BYTES,
                        scratch)) {
            for (Event event = events.next(); event != null; event = events.next()) {
                out.accept(event);
            }
        } catch (IOException e) {
            throw new DamagedLogException("a compressed transaction cannot be unpacked (" + e.getMessage() + ")", e);
        }
    }

    private static long packed(ByteBuffer body) {
        int first = body.get() & 0xff;
        return switch (first) {
            case 252 -> GtidEvents.littleEndian(body, 2);
            case 253 -> GtidEvents.littleEndian(body, 3);
            case 254 -> body.getLong();
            default -> first;
        };
    }

    /** Keeps the event's checksum from the decompressor. */
    private static final class Limited extends FilterInputStream {
        private long left;

        Limited(InputStream in, long size) {
            super(in);
            left = size;
        }

        @Override
        public int read() throws IOException {
            return left-- > 0 ? in.read() : -1;
        }

        @Override
        public int read(byte[] target, int offset, int length) throws IOException {
            int count = left <= 0 ? -1 : in.read(target, offset, (int) Math.min(length, left));
            left -= Math.max(count, 0);
            return count;
        }
    }
}
