package io.duckula.task.value;

import io.duckula.plugin.ByteSink;

/** The Unicode charsets of two and four bytes a unit. None has a byte order mark: a leading U+FEFF is text. */
enum WideDecoder implements TextDecoder {
    UCS2(2, false),
    UTF16(2, true),
    UTF16LE(2, true),
    UTF32(4, false);

    private final int unitBytes;
    private final boolean pairsSurrogates;

    WideDecoder(int unitBytes, boolean pairsSurrogates) {
        this.unitBytes = unitBytes;
        this.pairsSurrogates = pairsSurrogates;
    }

    @Override
    public void write(byte[] bytes, int offset, int length, ByteSink sink) {
        int end = offset + length;
        int at = offset;
        while (end - at >= unitBytes) {
            int codePoint = unit(bytes, at);
            at += unitBytes;
            if (pairsSurrogates && Character.isHighSurrogate((char) codePoint) && end - at >= unitBytes) {
                char low = (char) unit(bytes, at);
                if (Character.isLowSurrogate(low)) {
                    codePoint = Character.toCodePoint((char) codePoint, low);
                    at += unitBytes;
                }
            }
            Utf8.writeCodePoint(codePoint, sink);
        }
        if (at < end) {
            sink.writeByte('?');
        }
    }

    private int unit(byte[] bytes, int at) {
        int unit = 0;
        for (int i = 0; i < unitBytes; i++) {
            unit = (unit << 8) | (bytes[at + (this == UTF16LE ? unitBytes - 1 - i : i)] & 0xFF);
        }
        return unit;
    }
}
