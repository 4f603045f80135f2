package io.duckula.task.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** Walks over part of an array. Reading past the end throws {@link MalformedEventException}. */
final class ByteCursor {
    private final byte[] bytes;
    private final int end;
    private int position;

    ByteCursor(byte[] bytes, int offset, int end) {
        this.bytes = bytes;
        this.position = offset;
        this.end = end;
    }

    static MalformedEventException cutShort() {
        return new MalformedEventException("The event ends in the middle of a field.");
    }

    byte[] array() {
        return bytes;
    }

    int position() {
        return position;
    }

    int end() {
        return end;
    }

    boolean hasMore() {
        return position < end;
    }

    /** Steps over {@code count} bytes and returns the index of the first. */
    int skip(long count) {
        if (count < 0 || count > end - position) {
            throw cutShort();
        }
        int start = position;
        position += (int) count;
        return start;
    }

    int readByte() {
        return bytes[skip(1)] & 0xFF;
    }

    long readLittleEndian(int size) {
        return Bytes.littleEndian(bytes, skip(size), size);
    }

    /** Reads the protocol's length-encoded integer. Nothing that we read this way can exceed an int. */
    int readPacked() {
        int first = readByte();
        long value = switch (first) {
            case 251, 255 -> -1;
            case 252 -> readLittleEndian(2);
            case 253 -> readLittleEndian(3);
            case 254 -> readLittleEndian(8);
            default -> first;
        };
        if (value < 0 || value > Integer.MAX_VALUE) {
            throw MalformedEventException.invalid("length or count");
        }
        return (int) value;
    }

    /** Steps over a field that starts with its packed length, and returns a cursor on its content. */
    ByteCursor readField() {
        int start = skip(readPacked());
        return new ByteCursor(bytes, start, position);
    }

    /** A copy of what remains. */
    byte[] rest() {
        return Arrays.copyOfRange(bytes, position, end);
    }

    /** Reads UTF-8 text that starts with its packed length. */
    String readText() {
        return new String(readField().rest(), UTF_8);
    }
}
