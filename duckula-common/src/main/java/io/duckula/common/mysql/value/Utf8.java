package io.duckula.common.mysql.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.plugin.ByteSink;

/** Writes valid UTF-8. Servers store lone surrogates, which UTF-8 cannot express; each becomes U+FFFD. */
public final class Utf8 {
    private static final int REPLACEMENT = 0xFFFD;

    private Utf8() {}

    /** Appends text that is meant to be UTF-8 already, with U+FFFD for whatever is not. */
    public static void copy(byte[] bytes, int offset, int length, ByteSink sink) {
        if (isValid(bytes, offset, offset + length)) {
            sink.write(bytes, offset, length);
        } else {
            sink.writeUtf8(new String(bytes, offset, length, UTF_8));
        }
    }

    private static boolean isValid(byte[] bytes, int offset, int end) {
        int at = offset;
        while (at < end) {
            int lead = bytes[at];
            if (lead >= 0) {
                at++;
            } else if (lead > (byte) 0xE0 && lead < (byte) 0xED && at + 2 < end) {
                // Most of CJK: no overlong form or surrogate starts with these bytes.
                if (!isTrail(bytes[at + 1]) || !isTrail(bytes[at + 2])) {
                    return false;
                }
                at += 3;
            } else {
                int width = sequenceWidth(bytes, at, end);
                if (width == 0) {
                    return false;
                }
                at += width;
            }
        }
        return true;
    }

    /** The width of the multibyte sequence at {@code at}, or 0 if it is not a valid one. */
    private static int sequenceWidth(byte[] bytes, int at, int end) {
        int width = Integer.numberOfLeadingZeros(~bytes[at] << 24);
        if (width < 2 || width > 4 || width > end - at) {
            return 0;
        }
        int codePoint = bytes[at] & (0x7F >> width);
        for (int i = 1; i < width; i++) {
            if (!isTrail(bytes[at + i])) {
                return 0;
            }
            codePoint = (codePoint << 6) | (bytes[at + i] & 0x3F);
        }
        return isScalar(codePoint) && widthOf(codePoint) == width ? width : 0;
    }

    private static boolean isTrail(byte value) {
        return value < (byte) 0xC0;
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
