package io.duckula.task.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.plugin.ByteSink;
import io.duckula.task.value.Base64Text;
import io.duckula.task.value.TemporalText;

/** Prints an SQL value inside JSON, which is stored as its column type, its length and its bytes. */
final class JsonOpaque {
    static final int TIMESTAMP = 7;
    static final int DATE = 10;
    static final int TIME = 11;
    static final int DATETIME = 12;
    static final int DECIMAL = 246;

    /** The server breaks Base64 into lines of 76 characters. */
    private static final int BYTES_PER_LINE = 57;

    private static final byte[] BASE64_PREFIX = "\"base64:type".getBytes(UTF_8);

    private JsonOpaque() {}

    static void write(byte[] bytes, int at, int end, ByteSink sink) {
        int start = BinaryJson.contentStart(bytes, at + 1, end);
        int length = BinaryJson.contentLength(bytes, at + 1, start, end);
        int type = bytes[at] & 0xFF;
        switch (type) {
            case DECIMAL -> writeDecimal(bytes, start, start + length, sink);
            case TIMESTAMP, DATE, TIME, DATETIME -> writeTemporal(type, bytes, start, start + length, sink);
            default -> writeBase64(type, bytes, start, length, sink);
        }
    }

    private static void writeDecimal(byte[] bytes, int at, int end, ByteSink sink) {
        int precision = bytes[BinaryJson.require(at, 2, end)] & 0xFF;
        int scale = bytes[at + 1] & 0xFF;
        if (precision == 0 || precision > DecimalCodec.MAX_PRECISION || scale > precision) {
            throw BinaryJson.invalid();
        }
        int digits = BinaryJson.require(at + 2L, DecimalCodec.sizeOf(precision, scale), end);
        DecimalCodec.write(bytes, digits, precision, scale, false, sink);
    }

    private static void writeTemporal(int type, byte[] bytes, int at, int end, ByteSink sink) {
        long packed = Bytes.littleEndian(bytes, BinaryJson.require(at, Long.BYTES, end), Long.BYTES);
        sink.writeByte('"');
        switch (type) {
            case DATE -> PackedTime.writeDate(packed, sink);
            case TIME -> PackedTime.writeTime(packed, TemporalText.MAX_SCALE, sink);
            default -> PackedTime.writeDatetime(packed, TemporalText.MAX_SCALE, sink);
        }
        sink.writeByte('"');
    }

    private static void writeBase64(int type, byte[] bytes, int at, int length, ByteSink sink) {
        sink.write(BASE64_PREFIX);
        sink.writeDecimal(type);
        sink.writeByte(':');
        for (int done = 0; done < length; done += BYTES_PER_LINE) {
            if (done > 0) {
                sink.writeByte('\\');
                sink.writeByte('n');
            }
            Base64Text.write(bytes, at + done, Math.min(length - done, BYTES_PER_LINE), 0, sink);
        }
        sink.writeByte('"');
    }
}
