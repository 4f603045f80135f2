package io.duckula.task.rows;

import io.duckula.plugin.ByteSink;
import io.duckula.task.value.Digits;
import io.duckula.task.value.Utf8;

/** Quotes JSON strings as MySQL does: only quotes, backslashes and control codes are escaped. */
final class JsonStrings {
    private static final String SHORT_ESCAPED = "\"\\\b\f\n\r\t";
    private static final String SHORT_ESCAPES = "\"\\bfnrt";

    private JsonStrings() {}

    static void write(byte[] bytes, int offset, int length, ByteSink sink) {
        byte[] target = sink.reserve(length + 2);
        int start = sink.size();
        // Most keys and many values are plain ASCII, for which this one pass is enough.
        for (int i = 0; i < length; i++) {
            byte value = bytes[offset + i];
            if (value < ' ' || value == '"' || value == '\\') {
                writeAny(bytes, offset, offset + length, sink);
                return;
            }
            target[start + 1 + i] = value;
        }
        target[start] = '"';
        target[start + 1 + length] = '"';
        sink.setSize(start + length + 2);
    }

    private static void writeAny(byte[] bytes, int offset, int end, ByteSink sink) {
        sink.writeByte('"');
        int runStart = offset;
        for (int at = offset; at < end; at++) {
            int value = bytes[at] & 0xFF;
            if (value < ' ' || value == '"' || value == '\\') {
                Utf8.copy(bytes, runStart, at - runStart, sink);
                writeEscape(value, sink);
                runStart = at + 1;
            }
        }
        Utf8.copy(bytes, runStart, end - runStart, sink);
        sink.writeByte('"');
    }

    private static void writeEscape(int value, ByteSink sink) {
        sink.writeByte('\\');
        int index = SHORT_ESCAPED.indexOf(value);
        if (index >= 0) {
            sink.writeByte(SHORT_ESCAPES.charAt(index));
        } else {
            sink.writeByte('u');
            Digits.write(value >> 4, 3, sink);
            sink.writeByte(Character.forDigit(value & 15, 16));
        }
    }
}
