package io.duckula.serializer.thrift;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.plugin.ByteSink;
import io.duckula.plugin.change.Row;
import java.util.List;

/** Writes Thrift's binary protocol into a {@link ByteSink}. Generated code would need a string and a map entry per value. */
final class ThriftWire {
    private static final int STOP = 0;
    private static final int BOOL = 2;
    private static final int I32 = 8;
    private static final int I64 = 10;
    private static final int STRING = 11;
    private static final int STRUCT = 12;
    private static final int MAP = 13;
    private static final int LIST = 15;

    private ThriftWire() {}

    static void writeBool(int field, boolean value, ByteSink sink) {
        writeHeader(BOOL, field, sink);
        sink.writeByte(value ? 1 : 0);
    }

    static void writeInt(int field, int value, ByteSink sink) {
        writeHeader(I32, field, sink);
        append(value, sink);
    }

    static void writeLong(int field, long value, ByteSink sink) {
        writeHeader(I64, field, sink);
        append((int) (value >> Integer.SIZE), sink);
        append((int) value, sink);
    }

    static void writeString(int field, String text, ByteSink sink) {
        writeHeader(STRING, field, sink);
        writeElement(text, sink);
    }

    static void writeInts(int field, List<Integer> values, ByteSink sink) {
        openList(field, I32, values.size(), sink);
        values.forEach(value -> append(value, sink));
    }

    static void writeStrings(int field, List<String> texts, ByteSink sink) {
        openList(field, STRING, texts.size(), sink);
        texts.forEach(text -> writeElement(text, sink));
    }

    /** Writes one string of a list or map. */
    static void writeElement(String text, ByteSink sink) {
        byte[] bytes = text.getBytes(UTF_8);
        append(bytes.length, sink);
        sink.write(bytes);
    }

    /** Writes a column's text as one string of a list or map. */
    static void writeElement(Row row, int column, ByteSink sink) {
        int length = reserveSize(sink);
        row.writeText(column, sink);
        fillIn(length, sink.size() - length - Integer.BYTES, sink);
    }

    /** Starts a map of strings to strings, and returns where to {@link #fillIn} its number of entries. */
    static int openMap(int field, ByteSink sink) {
        writeHeader(MAP, field, sink);
        sink.writeByte(STRING);
        sink.writeByte(STRING);
        return reserveSize(sink);
    }

    static void openStruct(int field, ByteSink sink) {
        writeHeader(STRUCT, field, sink);
    }

    static void closeStruct(ByteSink sink) {
        sink.writeByte(STOP);
    }

    static void fillIn(int at, int value, ByteSink sink) {
        byte[] bytes = sink.array();
        bytes[at] = (byte) (value >> 24);
        bytes[at + 1] = (byte) (value >> 16);
        bytes[at + 2] = (byte) (value >> 8);
        bytes[at + 3] = (byte) value;
    }

    private static void openList(int field, int elementType, int size, ByteSink sink) {
        writeHeader(LIST, field, sink);
        sink.writeByte(elementType);
        append(size, sink);
    }

    private static void writeHeader(int type, int field, ByteSink sink) {
        sink.writeByte(type);
        sink.writeByte(field >> 8);
        sink.writeByte(field);
    }

    private static void append(int value, ByteSink sink) {
        fillIn(reserveSize(sink), value, sink);
    }

    private static int reserveSize(ByteSink sink) {
        int at = sink.size();
        sink.reserve(Integer.BYTES);
        sink.setSize(at + Integer.BYTES);
        return at;
    }
}
