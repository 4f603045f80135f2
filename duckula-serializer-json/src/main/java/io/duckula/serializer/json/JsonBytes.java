package io.duckula.serializer.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.plugin.ByteSink;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.stream.Collectors;

/** Writes JSON values into a {@link ByteSink}. A value's text goes in first and is then corrected where it lies. */
final class JsonBytes {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;
    private static final byte[] NULL = "null".getBytes(UTF_8);
    private static final byte[][] ESCAPES = escapes();
    private static final long[] ESCAPE_WORDS = Arrays.stream(ESCAPES)
            .mapToLong(escape -> escape == null ? 0 : (long) WORDS.get(Arrays.copyOf(escape, Long.BYTES), 0))
            .toArray();

    /** For text up to this size, reserving for the worst case is cheaper than counting. */
    private static final int SHORT_TEXT_BYTES = 1024;

    private static final int MOST_GROWTH_PER_BYTE = 5;

    private JsonBytes() {}

    private static byte[][] escapes() {
        byte[][] escapes = new byte['\\' + 1][];
        for (int control = 0; control < ' '; control++) {
            escapes[control] = ("\\u00" + HexFormat.of().toHexDigits((byte) control)).getBytes(UTF_8);
        }
        String characters = "\"\\\b\f\n\r\t";
        String letters = "\"\\bfnrt";
        for (int i = 0; i < characters.length(); i++) {
            escapes[characters.charAt(i)] = new byte[] {'\\', (byte) letters.charAt(i)};
        }
        return escapes;
    }

    static void writeNull(ByteSink sink) {
        sink.write(NULL);
    }

    static void writeString(String text, ByteSink sink) {
        sink.writeByte('"');
        int start = sink.size();
        sink.writeUtf8(text);
        escapeFrom(start, sink);
        sink.writeByte('"');
    }

    /** Writes the names of the table's key columns as an array. */
    static void writeKeyNames(Table table, ByteSink sink) {
        sink.writeUtf8(table.key().stream()
                .map(column -> quote(table.columnName(column)))
                .collect(Collectors.joining(",", "[", "]")));
    }

    /** The text as a JSON string, for what is encoded once per table. */
    static String quote(String text) {
        ByteSink sink = new ByteSink();
        writeString(text, sink);
        return sink.toString();
    }

    /** Writes a column's text as a string. */
    static void writeString(Row row, int column, ByteSink sink) {
        sink.writeByte('"');
        int start = sink.size();
        row.writeText(column, sink);
        escapeFrom(start, sink);
        sink.writeByte('"');
    }

    /**
     * Writes a column's text as a number, without the leading zeros that JSON forbids. Text that is no number, which
     * only a plugin can put in such a column, becomes a string.
     */
    static void writeNumber(Row row, int column, ByteSink sink) {
        int start = sink.size();
        row.writeText(column, sink);
        byte[] bytes = sink.array();
        int end = sink.size();
        int digits = start < end && bytes[start] == '-' ? start + 1 : start;
        int integerEnd = skipDigits(bytes, digits, end);
        if (integerEnd == digits || (integerEnd < end && !isFractionAndExponent(bytes, integerEnd, end))) {
            sink.setSize(start);
            writeString(row, column, sink);
            return;
        }
        int significant = digits;
        while (significant < integerEnd - 1 && bytes[significant] == '0') {
            significant++;
        }
        if (significant > digits) {
            System.arraycopy(bytes, significant, bytes, digits, end - significant);
            sink.setSize(end - (significant - digits));
        }
    }

    private static boolean isFractionAndExponent(byte[] bytes, int from, int end) {
        int at = from;
        if (bytes[at] == '.') {
            at = skipDigits(bytes, from + 1, end);
            if (at == from + 1) {
                return false;
            }
        }
        if (at < end && (bytes[at] == 'e' || bytes[at] == 'E')) {
            boolean signed = at + 1 < end && (bytes[at + 1] == '-' || bytes[at + 1] == '+');
            int exponent = at + (signed ? 2 : 1);
            return exponent < end && skipDigits(bytes, exponent, end) == end;
        }
        return at == end;
    }

    private static int skipDigits(byte[] bytes, int from, int end) {
        int at = from;
        while (at < end && bytes[at] >= '0' && bytes[at] <= '9') {
            at++;
        }
        return at;
    }

    private static void escapeFrom(int start, ByteSink sink) {
        int end = sink.size();
        int first = nextSpecial(sink.reserve(Long.BYTES), start, end);
        if (first < end) {
            expand(first, sink);
        }
    }

    /** Moves the text right by as much as it may grow and copies it back escaped, so it needs no second buffer. */
    private static void expand(int first, ByteSink sink) {
        int length = sink.size() - first;
        // With the spare word, a whole word can be stored without touching what is yet to be read.
        int shift = Long.BYTES + (length <= SHORT_TEXT_BYTES ? length * MOST_GROWTH_PER_BYTE : growth(first, sink));
        byte[] bytes = sink.reserve(shift + Long.BYTES);
        System.arraycopy(bytes, first, bytes, first + shift, length);
        int end = first + shift + length;
        int to = first;
        int from = first + shift;
        while (from < end) {
            long word = (long) WORDS.get(bytes, from);
            WORDS.set(bytes, to, word);
            int plain = Math.min(plainBytes(word), end - from);
            from += plain;
            to += plain;
            if (plain < Long.BYTES && from < end) {
                byte special = bytes[from++];
                WORDS.set(bytes, to, ESCAPE_WORDS[special]);
                to += ESCAPES[special].length;
            }
        }
        sink.setSize(to);
    }

    /** By how many bytes the text from its first special character grows. */
    private static int growth(int first, ByteSink sink) {
        byte[] bytes = sink.array();
        int end = sink.size();
        int growth = 0;
        for (int at = first; at < end; at = nextSpecial(bytes, at + 1, end)) {
            growth = Math.addExact(growth, ESCAPES[bytes[at]].length - 1);
        }
        return growth;
    }

    /** The index of the next quote, backslash or control character, else {@code end}. Reads up to 7 bytes past it. */
    private static int nextSpecial(byte[] bytes, int from, int end) {
        for (int at = from; at < end; at += Long.BYTES) {
            int plain = plainBytes((long) WORDS.get(bytes, at));
            if (plain < Long.BYTES) {
                return Math.min(end, at + plain);
            }
        }
        return end;
    }

    /** How many of eight bytes come before the first quote, backslash or control character. */
    private static int plainBytes(long word) {
        // Each subtraction borrows in a byte that it looks for. A borrow can only mislead the bytes above it.
        long borrows = (word - ONES * ' ') | ((word ^ (ONES * '"')) - ONES) | ((word ^ (ONES * '\\')) - ONES);
        return Long.numberOfTrailingZeros(borrows & ~word & HIGH_BITS) >>> 3;
    }
}
