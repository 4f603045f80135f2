package io.duckula.task.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.plugin.ByteSink;

/** Writes valid UTF-8. Servers store lone surrogates, which UTF-8 cannot express; each becomes U+FFFD. */
public final class Utf8 {
    private static final int REPLACEMENT = 0xFFFD;

    private Utf8() {}

    /** Appends text that is meant to be UTF-8 already, with U+FFFD for whatever is not. */
    public static void copy(byte[] bytes, int offset, int length, ByteSink sink) {
        if (Utf8Check.isValid(bytes, offset, offset + length)) {
            sink.write(bytes, offset, length);
        } else {
            sink.writeUtf8(new String(bytes, offset, length, UTF_8));
        }
    }

    private static boolean isScalar(int codePoint) {
        return Character.isValidCodePoint(codePoint)
                && (codePoint < Character.MIN_SURROGATE || codePoint > Character.MAX_SURROGATE);
    }

    private static int widthOf(int codePoint) {
        if (codePoint < 0x800) {
            return codePoint < 0x80 ? 1 : 2;
        }
        return codePoint < 0x10000 ? 3 : 4;
    }

    static void writeCodePoint(int codePoint, ByteSink sink) {
        int rest = isScalar(codePoint) ? codePoint : REPLACEMENT;
        int width = widthOf(rest);
        if (width == 1) {
            sink.writeByte(rest);
            return;
        }
        byte[] target = sink.reserve(width);
        int start = sink.size();
        for (int i = width - 1; i > 0; i--) {
            target[start + i] = (byte) (0x80 | (rest & 0x3F));
            rest >>= 6;
        }
        target[start] = (byte) ((0xFF00 >> width) | rest);
        sink.setSize(start + width);
    }
}
