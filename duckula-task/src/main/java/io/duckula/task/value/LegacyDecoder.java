package io.duckula.task.value;

import io.duckula.plugin.ByteSink;
import java.util.function.IntPredicate;

/** Decodes the charsets that are not Unicode encodings, by table. As on the server, an unmapped code is {@code ?}. */
final class LegacyDecoder implements TextDecoder {
    private static final int EUC_THIRD_PLANE = 0x8F;
    private static final int GB18030_BASIC_CODES = 39_420;
    private static final int GB18030_FIRST_SUPPLEMENTARY = 189_000;

    private final boolean[] leads = new boolean[256];
    private final char[] singles = new char[256];

    /** By the low 15 bits of the code, since every lead byte has its top bit set. */
    private final char[] doubles;

    /** The three-byte codes of the EUC charsets, indexed like {@link #doubles} by their last two bytes. */
    private final char[] triples;

    /** The four-byte codes of gb18030 that lie in the Basic Multilingual Plane, by their ordinal. */
    private final char[] quadruples;

    LegacyDecoder(String charset, int maxBytes) {
        LegacyMapping mapping = new LegacyMapping(charset);
        IntPredicate isLead = leadBytes(charset);
        for (int code = 0; code < 256; code++) {
            leads[code] = isLead.test(code);
            singles[code] = mapping.character(code);
        }
        doubles = new char[maxBytes > 1 ? 1 << 15 : 0];
        for (int i = 0; i < doubles.length; i++) {
            doubles[i] = mapping.character(0x80 | (i >> 8), i & 0xFF);
        }
        triples = new char[maxBytes == 3 ? 1 << 15 : 0];
        for (int i = 0; i < triples.length; i++) {
            triples[i] = mapping.character(EUC_THIRD_PLANE, 0x80 | (i >> 8), i & 0xFF);
        }
        quadruples = new char[maxBytes == 4 ? GB18030_BASIC_CODES : 0];
        for (int i = 0; i < quadruples.length; i++) {
            quadruples[i] =
                    mapping.character(0x81 + i / 12_600, '0' + i / 1260 % 10, 0x81 + i / 10 % 126, '0' + i % 10);
        }
    }

    private static IntPredicate leadBytes(String charset) {
        return switch (charset) {
            case "big5" -> code -> code >= 0xA1 && code <= 0xF9;
            case "gb2312" -> code -> code >= 0xA1 && code <= 0xF7;
            case "gbk", "gb18030", "euckr" -> code -> code >= 0x81 && code <= 0xFE;
            case "sjis", "cp932" -> code -> (code >= 0x81 && code <= 0x9F) || (code >= 0xE0 && code <= 0xFC);
            case "ujis", "eucjpms" -> code -> code == 0x8E || code == EUC_THIRD_PLANE || (code >= 0xA1 && code <= 0xFE);
            default -> code -> false;
        };
    }

    @Override
    public void write(byte[] bytes, int offset, int length, ByteSink sink) {
        int end = offset + length;
        int at = offset;
        while (at < end) {
            int width = width(bytes, at, end);
            int codePoint = switch (width) {
                case 1 -> singles[bytes[at] & 0xFF];
                case 2 -> doubles[pairIndex(bytes, at)];
                case 3 -> triples[pairIndex(bytes, at + 1)];
                default -> quadruple(bytes, at);
            };
            Utf8.writeCodePoint(codePoint, sink);
            at += width;
        }
    }

    /** A code that is cut short counts as one byte, which is unmapped. */
    private int width(byte[] bytes, int at, int end) {
        int first = bytes[at] & 0xFF;
        if (!leads[first] || end - at < 2) {
            return 1;
        }
        if (first == EUC_THIRD_PLANE && triples.length > 0) {
            return end - at < 3 ? 1 : 3;
        }
        if (quadruples.length > 0 && bytes[at + 1] >= '0' && bytes[at + 1] <= '9') {
            return end - at < 4 ? 1 : 4;
        }
        return 2;
    }

    private static int pairIndex(byte[] bytes, int at) {
        return ((bytes[at] & 0x7F) << 8) | (bytes[at + 1] & 0xFF);
    }

    private int quadruple(byte[] bytes, int at) {
        int ordinal = ((bytes[at] & 0xFF) - 0x81) * 12_600
                + (bytes[at + 1] - '0') * 1260
                + ((bytes[at + 2] & 0xFF) - 0x81) * 10
                + (bytes[at + 3] - '0');
        if (ordinal >= 0 && ordinal < quadruples.length) {
            return quadruples[ordinal];
        }
        int codePoint = Character.MIN_SUPPLEMENTARY_CODE_POINT + ordinal - GB18030_FIRST_SUPPLEMENTARY;
        return Character.isSupplementaryCodePoint(codePoint) ? codePoint : LegacyMapping.UNMAPPED;
    }
}
