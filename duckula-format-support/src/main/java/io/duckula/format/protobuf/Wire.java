package io.duckula.format.protobuf;

import io.duckula.plugin.ByteSink;
import java.util.List;

/**
 * Writes protobuf fields into a {@link ByteSink}. The generated classes would need a string and a map entry for every
 * value, which costs more than all the rest of a job.
 */
public final class Wire {
    private static final int VARINT = 0;
    private static final int LENGTH_DELIMITED = 2;

    private Wire() {}

    /** Leaves out zero, as proto3 does. */
    public static void writeNumber(int field, long value, ByteSink sink) {
        if (value != 0) {
            writeExplicitNumber(field, value, sink);
        }
    }

    /** Writes zero too, as proto2 does for a field that is set. */
    public static void writeExplicitNumber(int field, long value, ByteSink sink) {
        writeVarint((field << 3) | VARINT, sink);
        writeVarint(value, sink);
    }

    /** Leaves out the empty string, as proto3 does. */
    public static void writeString(int field, String text, ByteSink sink) {
        if (!text.isEmpty()) {
            writeElement(field, text, sink);
        }
    }

    /** Writes one string of a list or map, where an empty one counts. */
    public static void writeElement(int field, String text, ByteSink sink) {
        int start = open(field, sink);
        sink.writeUtf8(text);
        close(start, sink);
    }

    /** Leaves out the empty list, as proto3 does. */
    public static void writePacked(int field, List<Integer> values, ByteSink sink) {
        if (!values.isEmpty()) {
            int start = open(field, sink);
            values.forEach(value -> writeVarint(value, sink));
            close(start, sink);
        }
    }

    /** Starts a field of unknown length, keeping one byte for that, and returns where its content starts. */
    public static int open(int field, ByteSink sink) {
        writeVarint((field << 3) | LENGTH_DELIMITED, sink);
        sink.writeByte(0);
        return sink.size();
    }

    /** Fills in the length of the content that began at {@code start}, moving it if one byte is too little. */
    public static void close(int start, ByteSink sink) {
        int length = sink.size() - start;
        if (length < 0x80) {
            sink.array()[start - 1] = (byte) length;
            return;
        }
        int shift = (Integer.SIZE - 1 - Integer.numberOfLeadingZeros(length)) / 7;
        byte[] bytes = sink.reserve(shift);
        System.arraycopy(bytes, start, bytes, start + shift, length);
        sink.setSize(start - 1);
        writeVarint(length, sink);
        sink.setSize(start + shift + length);
    }

    /** Copies a field that lies in the sink and has a length and a number below 16, giving it another number. */
    static void repeatAs(int field, int start, int end, ByteSink sink) {
        writeVarint((field << 3) | LENGTH_DELIMITED, sink);
        sink.write(sink.array(), start + 1, end - start - 1);
    }

    private static void writeVarint(long value, ByteSink sink) {
        long rest = value;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            sink.writeByte((int) rest | 0x80);
        }
        sink.writeByte((int) rest);
    }
}
