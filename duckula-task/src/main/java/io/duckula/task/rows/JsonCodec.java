package io.duckula.task.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.plugin.ByteSink;
import io.duckula.task.value.Digits;
import io.duckula.task.value.FloatingPointText;
import org.jspecify.annotations.Nullable;

/**
 * MySQL's JSON, printed as the server prints it.
 *
 * @param marksDoubles whether a whole double ends in {@code .0}, as it does since MySQL 8
 */
record JsonCodec(boolean marksDoubles) implements Codec {
    /** No byte of a real document prints longer than this; damaged offsets could repeat a member without end. */
    private static final int MAX_EXPANSION = 8;

    private static final byte[][] LITERALS = {"null".getBytes(UTF_8), "true".getBytes(UTF_8), "false".getBytes(UTF_8)};

    @Override
    public void writeText(byte[] bytes, int offset, int length, ByteSink sink) {
        if (length == 0) {
            // What a lax sql_mode stores in a NOT NULL column that was given no value.
            sink.write(LITERALS[0]);
        } else {
            writeValue(bytes, bytes[offset], offset + 1, offset + length, 0, limit(length, sink), sink);
        }
    }

    @Override
    public @Nullable String exactLiteral(byte[] bytes, int offset, int length) {
        return ExactLiterals.ofJson(this, bytes, offset, length);
    }

    /** In-place updates leave holes. */
    @Override
    public boolean isCanonical() {
        return false;
    }

    /** The size that the sink cannot pass when a valid document of this many bytes is appended. */
    static long limit(int documentBytes, ByteSink sink) {
        return Math.min(sink.size() + (long) MAX_EXPANSION * documentBytes, Integer.MAX_VALUE - (1 << 20));
    }

    void writeValue(byte[] bytes, int type, int at, int end, int depth, long limit, ByteSink sink) {
        if (depth > BinaryJson.MAX_DEPTH || sink.size() > limit) {
            throw BinaryJson.invalid();
        }
        if (BinaryJson.isContainer(type)) {
            writeContainer(bytes, type, at, end, depth, limit, sink);
        } else if (type == BinaryJson.STRING) {
            int start = BinaryJson.contentStart(bytes, at, end);
            JsonStrings.write(bytes, start, BinaryJson.contentLength(bytes, at, start, end), sink);
        } else {
            writeScalar(bytes, type, at, end, sink);
        }
    }

    private void writeContainer(byte[] bytes, int type, int at, int end, int depth, long limit, ByteSink sink) {
        boolean object = BinaryJson.isObject(type);
        int count = BinaryJson.count(bytes, type, at, end);
        sink.writeByte(object ? '{' : '[');
        for (int i = 0; i < count; i++) {
            if (i > 0) {
                writeSeparator(',', sink);
            }
            if (object) {
                int key = BinaryJson.keyStart(bytes, type, at, i, end);
                JsonStrings.write(bytes, key, BinaryJson.keyLength(bytes, type, at, i), sink);
                writeSeparator(':', sink);
            }
            int entry = BinaryJson.valueEntry(type, at, count, i);
            int value = BinaryJson.valueStart(bytes, type, at, entry, end);
            writeValue(bytes, bytes[entry], value, end, depth + 1, limit, sink);
        }
        sink.writeByte(object ? '}' : ']');
    }

    static void writeSeparator(char separator, ByteSink sink) {
        sink.writeByte(separator);
        sink.writeByte(' ');
    }

    private void writeScalar(byte[] bytes, int type, int at, int end, ByteSink sink) {
        switch (type) {
            case BinaryJson.LITERAL -> {
                int literal = bytes[BinaryJson.require(at, 1, end)] & 0xFF;
                if (literal >= LITERALS.length) {
                    throw BinaryJson.invalid();
                }
                sink.write(LITERALS[literal]);
            }
            case BinaryJson.INT16, BinaryJson.INT32, BinaryJson.INT64 -> {
                int size = 2 << ((type - BinaryJson.INT16) / 2);
                sink.writeDecimal(Bytes.signedLittleEndian(bytes, BinaryJson.require(at, size, end), size));
            }
            case BinaryJson.UINT16, BinaryJson.UINT32, BinaryJson.UINT64 -> {
                int size = 2 << ((type - BinaryJson.UINT16) / 2);
                Digits.writeUnsigned(Bytes.littleEndian(bytes, BinaryJson.require(at, size, end), size), sink);
            }
            case BinaryJson.DOUBLE ->
                writeDouble(
                        FloatingPointCodec.read(bytes, BinaryJson.require(at, Double.BYTES, end), Double.BYTES), sink);
            case BinaryJson.OPAQUE -> JsonOpaque.write(bytes, at, end, sink);
            default -> throw BinaryJson.invalid();
        }
    }

    private void writeDouble(double value, ByteSink sink) {
        int start = sink.size();
        FloatingPointText.writeDouble(value, sink);
        byte[] text = sink.array();
        for (int i = start; i < sink.size(); i++) {
            if (text[i] == '.' || text[i] == 'e') {
                return;
            }
        }
        if (marksDoubles) {
            sink.writeByte('.');
            sink.writeByte('0');
        }
    }
}
