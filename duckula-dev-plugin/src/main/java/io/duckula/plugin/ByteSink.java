package io.duckula.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Objects;

/**
 * A growable byte buffer that values are written into as UTF-8, so that no string is built on the way. Reuse one per
 * thread; it is not thread-safe.
 */
public final class ByteSink {
    private static final int MAX_CAPACITY = Integer.MAX_VALUE - 16;
    private static final int RETAINED_CAPACITY = 1 << 20;
    private static final int INITIAL_CAPACITY = 256;

    private byte[] bytes = new byte[INITIAL_CAPACITY];
    private int size;

    /** The number of bytes written. */
    public int size() {
        return size;
    }

    /** The backing array, whose first {@link #size()} bytes are the content. Any write may replace it. */
    public byte[] array() {
        return bytes;
    }

    /**
     * Makes room for {@code count} more bytes and returns the backing array. Write from index {@link #size()}, then
     * call {@link #setSize}.
     */
    public byte[] reserve(int count) {
        if (count > bytes.length - size) {
            grow(count);
        }
        return bytes;
    }

    private void grow(int count) {
        long needed = Math.addExact(size, count);
        bytes = Arrays.copyOf(bytes, (int) Math.max(needed, Math.min(needed + (needed >> 2) + 256, MAX_CAPACITY)));
    }

    /** Cuts the content short, or takes in bytes written directly after {@link #reserve}. */
    public void setSize(int newSize) {
        size = Objects.checkIndex(newSize, bytes.length + 1);
    }

    /** Empties the buffer, and gives back the memory that an unusually large value took. */
    public void clear() {
        size = 0;
        if (bytes.length > RETAINED_CAPACITY) {
            bytes = new byte[INITIAL_CAPACITY];
        }
    }

    /** Appends the low eight bits of {@code value}. */
    public void writeByte(int value) {
        reserve(1)[size++] = (byte) value;
    }

    /** Appends a whole array. */
    public void write(byte[] source) {
        write(source, 0, source.length);
    }

    /** Appends part of an array. */
    public void write(byte[] source, int offset, int length) {
        System.arraycopy(source, offset, reserve(length), size, length);
        size += length;
    }

    /** Appends text as UTF-8. */
    public void writeUtf8(String text) {
        write(text.getBytes(UTF_8));
    }

    /** Appends a number in decimal digits. */
    public void writeDecimal(long value) {
        byte[] target = reserve(20);
        if (value < 0) {
            target[size++] = '-';
        }
        // Working on the negative side keeps Long.MIN_VALUE in range.
        long rest = value < 0 ? value : -value;
        int digits = 1;
        for (long limit = -10; digits < 19 && rest <= limit; limit *= 10) {
            digits++;
        }
        for (int at = size + digits - 1; at >= size; at--) {
            long quotient = rest / 10;
            target[at] = (byte) ('0' + quotient * 10 - rest);
            rest = quotient;
        }
        size += digits;
    }

    /** A copy of the content. */
    public byte[] toByteArray() {
        return Arrays.copyOf(bytes, size);
    }

    /** The content, read as UTF-8. */
    @Override
    public String toString() {
        return new String(bytes, 0, size, UTF_8);
    }
}
