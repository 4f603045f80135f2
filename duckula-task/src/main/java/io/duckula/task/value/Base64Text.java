package io.duckula.task.value;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.duckula.plugin.ByteSink;

/** Standard Base64 from part of an array straight into a sink, which the JDK's encoder cannot do without copies. */
public final class Base64Text {
    private static final byte[] ALPHABET =
            "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/".getBytes(US_ASCII);

    private Base64Text() {}

    /** Appends {@code length} bytes, followed by as many zero bytes as make up {@code paddedLength}. */
    public static void write(byte[] bytes, int offset, int length, int paddedLength, ByteSink sink) {
        int total = Math.max(length, paddedLength);
        byte[] target = sink.reserve(Math.toIntExact((total + 2L) / 3 * 4));
        int at = sink.size();
        for (int i = 0; i < total; i += 3) {
            int group = (i < length ? (bytes[offset + i] & 0xFF) << 16 : 0)
                    | (i + 1 < length ? (bytes[offset + i + 1] & 0xFF) << 8 : 0)
                    | (i + 2 < length ? bytes[offset + i + 2] & 0xFF : 0);
            target[at++] = ALPHABET[group >> 18];
            target[at++] = ALPHABET[(group >> 12) & 63];
            target[at++] = i + 1 < total ? ALPHABET[(group >> 6) & 63] : (byte) '=';
            target[at++] = i + 2 < total ? ALPHABET[group & 63] : (byte) '=';
        }
        sink.setSize(at);
    }
}
