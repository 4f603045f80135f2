package io.duckula.task.rows;

import java.util.Arrays;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/**
 * Unpacks MariaDB's compressed rows and values: a header byte, the original length big-endian, then the stream. The
 * header has its top bit set, bit 3 for a stream without zlib's wrapper, and the size of the length below that.
 */
public final class Zlib {
    /** No packet, and so no row, is larger. */
    private static final int MAX_SIZE = 1 << 30;

    private static final int TRUSTED_SIZE = 1 << 16;

    private Zlib() {}

    /** Unpacks a whole array; MariaDB compresses statements the same way. */
    public static byte[] inflate(byte[] packed) {
        return inflate(new ByteCursor(packed, 0, packed.length));
    }

    static byte[] inflate(ByteCursor in) {
        int header = in.readByte();
        int lengthBytes = header & 7;
        long size = Bytes.bigEndian(in.array(), in.skip(lengthBytes), lengthBytes);
        if ((header & 0xF0) != 0x80 || size > MAX_SIZE) {
            throw MalformedEventException.invalid("compression header");
        }
        Inflater inflater = new Inflater((header & 8) != 0);
        try {
            inflater.setInput(in.array(), in.position(), in.end() - in.position());
            return drain(inflater, (int) size);
        } catch (DataFormatException e) {
            throw MalformedEventException.invalid("zlib stream (" + e.getMessage() + ")");
        } finally {
            inflater.end();
        }
    }

    /** Memory is taken as data arrives, not on the header's word. */
    private static byte[] drain(Inflater inflater, int size) throws DataFormatException {
        byte[] data = new byte[Math.min(size, TRUSTED_SIZE)];
        int filled = 0;
        while (filled < size) {
            if (filled == data.length) {
                if (size > RowTooLargeException.LIMIT_BYTES) {
                    throw new RowTooLargeException("Compressed data in the binlog", size);
                }
                data = Arrays.copyOf(data, (int) Math.min(size, 4L * filled));
            }
            int count = inflater.inflate(data, filled, data.length - filled);
            if (count == 0) {
                throw ByteCursor.cutShort();
            }
            filled += count;
        }
        if (inflater.inflate(new byte[1]) > 0 || !inflater.finished()) {
            throw MalformedEventException.invalid("length of compressed data");
        }
        return data;
    }
}
