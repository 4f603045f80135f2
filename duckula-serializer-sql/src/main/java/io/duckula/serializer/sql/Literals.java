package io.duckula.serializer.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.format.UtcText;
import io.duckula.plugin.ByteSink;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Row;
import java.util.regex.Pattern;

/** MySQL literals that stay on one line and mean the stored value under the preamble's session settings. */
final class Literals {
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?([eE][-+]?\\d+)?");

    private static final byte[] HEX_DIGITS = "0123456789abcdef".getBytes(UTF_8);

    private Literals() {}

    static String identifier(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    static void write(Row row, int index, ColumnType type, ByteSink sink) {
        if (type.isBinary()) {
            writeHex(row.bytes(index), sink);
        } else if (type.isIntegral()
                || type == ColumnType.DECIMAL
                || type == ColumnType.FLOAT
                || type == ColumnType.DOUBLE) {
            writeNumber(row.text(index), type, sink);
        } else if (type == ColumnType.TIMESTAMP) {
            writeString(UtcText.of(row, index).getBytes(UTF_8), sink);
        } else {
            writeString(row.bytes(index), sink);
        }
    }

    private static void writeNumber(String text, ColumnType type, ByteSink sink) {
        if (!NUMBER.matcher(text).matches()) {
            // Only a plugin can put such text in the column, and it must not become SQL.
            writeString(text.getBytes(UTF_8), sink);
            return;
        }
        sink.writeUtf8(
                switch (type) {
                    // MySQL compares and reads a FLOAT by way of a double, in which 0.1 is another number.
                    case FLOAT -> approximate(Double.toString(Float.parseFloat(text)));
                    case DOUBLE -> approximate(text);
                    default -> text;
                });
    }

    /** Only a number with an exponent is a double to MySQL. */
    private static String approximate(String number) {
        return number.indexOf('e') < 0 && number.indexOf('E') < 0 ? number + "e0" : number;
    }

    static void writeString(byte[] utf8, ByteSink sink) {
        int start = sink.size();
        sink.writeByte('\'');
        int copied = 0;
        for (int i = 0; i < utf8.length; i++) {
            byte next = utf8[i];
            if ((next < 0 || next >= ' ') && next != '\'' && next != '\\') {
                continue;
            }
            char letter = escapeLetter(next);
            if (letter == 0) {
                // SQL has no escape for it, and a terminal might obey it.
                sink.setSize(start);
                sink.writeUtf8("_utf8mb4 ");
                writeHex(utf8, sink);
                return;
            }
            sink.write(utf8, copied, i - copied);
            // A doubled quote, unlike an escaped one, ends no string under any sql_mode.
            sink.writeByte(next == '\'' ? '\'' : '\\');
            sink.writeByte(letter);
            copied = i + 1;
        }
        sink.write(utf8, copied, utf8.length - copied);
        sink.writeByte('\'');
    }

    private static char escapeLetter(byte special) {
        return switch (special) {
            case '\'', '\\' -> (char) special;
            case '\n' -> 'n';
            case '\r' -> 'r';
            case '\t' -> 't';
            default -> 0;
        };
    }

    private static void writeHex(byte[] bytes, ByteSink sink) {
        byte[] target = sink.reserve(Math.multiplyExact(bytes.length, 2) + 3);
        int at = sink.size();
        target[at++] = 'X';
        target[at++] = '\'';
        for (byte value : bytes) {
            target[at++] = HEX_DIGITS[(value >> 4) & 0xF];
            target[at++] = HEX_DIGITS[value & 0xF];
        }
        target[at++] = '\'';
        sink.setSize(at);
    }
}
