package io.duckula.task.snapshot;

import io.duckula.plugin.ByteSink;
import io.duckula.plugin.change.ColumnType;
import io.duckula.task.connection.ServerVersion;
import io.duckula.task.schema.ColumnSchema;
import io.duckula.task.value.Base64Text;
import io.duckula.task.value.FloatingPointText;
import io.duckula.task.value.MysqlCharsets;
import io.duckula.task.value.SqlNames;
import io.duckula.task.value.TextDecoder;
import io.duckula.task.value.TimestampText;
import io.duckula.task.value.Utf8;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How to ask for a column, and how to turn the answer of a session in UTC that converts no charsets into its text. */
final class ColumnForms {
    private static final TextDecoder AS_SENT = (bytes, offset, length, sink) -> sink.write(bytes, offset, length);

    /** The type bytes of compressed strings and of the temporal types of release 5.3, by the usual ones. */
    private static final Map<Integer, Integer> MARIADB_FORMATS = Map.of(15, 141, 252, 140, 17, 7, 18, 12, 19, 11);

    private ColumnForms() {}

    /** The server cuts a FLOAT to six digits, and the driver knows no VECTOR. Multiplying keeps a negative zero. */
    static String expression(ColumnSchema column) {
        String name = SqlNames.quote(column.name());
        return switch (column.type()) {
            case FLOAT -> name + " * 1e0";
            case BIT -> "CAST(" + name + " AS UNSIGNED)";
            case VECTOR -> "CAST(" + name + " AS BINARY)";
            case ENUM -> marksErrorValue(column) ? "IF(" + name + " + 0 = 0, ' ', " + name + ")" : name;
            default -> name;
        };
    }

    /** An ENUM's error value prints as the empty label does. No label ends in a blank, so it is selected as one. */
    static boolean marksErrorValue(ColumnSchema column) {
        return column.type() == ColumnType.ENUM
                && column.labels().contains("")
                && !column.labels().contains(" ");
    }

    /** Only for a column of which {@link #marksErrorValue} holds. */
    static boolean isErrorValue(ColumnSchema column, byte[] bytes, int offset, int length) {
        ByteSink text = new ByteSink();
        (column.charset().isEmpty() ? AS_SENT : MysqlCharsets.decoder(column.charset()))
                .write(bytes, offset, length, text);
        return Arrays.equals(text.toByteArray(), new byte[] {' '});
    }

    static TextDecoder decoder(ColumnSchema column, ZoneId zone) {
        TextDecoder plain = plainDecoder(column, zone);
        return !marksErrorValue(column)
                ? plain
                : (bytes, offset, length, sink) ->
                        plain.write(bytes, offset, isErrorValue(column, bytes, offset, length) ? 0 : length, sink);
    }

    private static TextDecoder plainDecoder(ColumnSchema column, ZoneId zone) {
        if (column.type().isBinary()) {
            return (bytes, offset, length, sink) -> Base64Text.write(bytes, offset, length, 0, sink);
        }
        return switch (column.type()) {
            case FLOAT -> ofFloat(column);
            case TIMESTAMP -> ofTimestamp(column.scale(), zone);
            case JSON -> ColumnForms::writeJson;
            case DECIMAL, YEAR -> AS_SENT;
            default -> {
                if (!column.charset().isEmpty()) {
                    yield MysqlCharsets.decoder(column.charset());
                }
                yield column.zerofill() ? ColumnForms::writeUnpadded : AS_SENT;
            }
        };
    }

    /** The type byte that a table map has for such a column. MariaDB tells its own formats by a comment in {@code shownType}. */
    static int nativeType(ColumnSchema column, String shownType, ServerVersion server) {
        int usual = usualNativeType(column.type(), server);
        boolean ownFormat = shownType.endsWith("COMPRESSED*/") || shownType.endsWith("mariadb-5.3 */");
        return ownFormat ? MARIADB_FORMATS.getOrDefault(usual, usual) : usual;
    }

    private static int usualNativeType(ColumnType type, ServerVersion server) {
        return switch (type) {
            case TINYINT -> 1;
            case SMALLINT -> 2;
            case INT -> 3;
            case FLOAT -> 4;
            case DOUBLE -> 5;
            case BIGINT -> 8;
            case MEDIUMINT -> 9;
            case DATE -> 10;
            case YEAR -> 13;
            case VARCHAR, VARBINARY -> 15;
            case BIT -> 16;
            case TIMESTAMP -> 17;
            case DATETIME -> 18;
            case TIME -> 19;
            case VECTOR -> server.mariaDb() ? 15 : 242;
            case JSON -> 245;
            case DECIMAL -> 246;
            case TEXT, BLOB -> 252;
            case CHAR, BINARY, ENUM, SET -> 254;
            case GEOMETRY -> 255;
        };
    }

    /** An expression for about the bytes of a value that may be of any size; null for a type that ends at 64 KB. */
    static @Nullable String largeSize(ColumnSchema column, ServerVersion server) {
        String name = SqlNames.quote(column.name());
        if (column.type() == ColumnType.JSON && server.isMysqlSince(50722)) {
            return "IFNULL(JSON_STORAGE_SIZE(" + name + "), 0)";
        }
        boolean large = switch (column.type()) {
            case JSON, GEOMETRY -> true;
            case TEXT, BLOB ->
                column.dataType().startsWith("medium") || column.dataType().startsWith("long");
            default -> false;
        };
        return large ? "IFNULL(LENGTH(" + name + "), 0)" : null;
    }

    private static TextDecoder ofFloat(ColumnSchema column) {
        int scale = column.scale();
        return column.length() > 0
                ? (bytes, offset, length, sink) ->
                        FloatingPointText.writeFixed(ServerText.widenedFloat(bytes, offset, length), scale, sink)
                : (bytes, offset, length, sink) ->
                        FloatingPointText.writeFloat(ServerText.widenedFloat(bytes, offset, length), sink);
    }

    private static TextDecoder ofTimestamp(int scale, ZoneId zone) {
        if (zone.normalized().equals(ZoneOffset.UTC)) {
            return AS_SENT;
        }
        TimestampText printer = TimestampText.in(zone);
        return (bytes, offset, length, sink) -> printer.write(
                ServerText.epochSecond(bytes, offset), ServerText.micros(bytes, offset, length), scale, sink);
    }

    private static void writeUnpadded(byte[] bytes, int offset, int length, ByteSink sink) {
        int start = offset;
        int end = offset + length;
        while (start + 1 < end && bytes[start] == '0' && bytes[start + 1] != '.') {
            start++;
        }
        sink.write(bytes, start, end - start);
    }

    /** MySQL 5.7 leaves U+001F, and the line feeds in long Base64, unescaped, which JSON forbids. */
    private static void writeJson(byte[] bytes, int offset, int length, ByteSink sink) {
        int start = offset;
        for (int at = offset; at < offset + length; at++) {
            if (bytes[at] == '\n' || bytes[at] == 0x1F) {
                Utf8.copy(bytes, start, at - start, sink);
                sink.writeByte('\\');
                sink.writeUtf8(bytes[at] == '\n' ? "n" : "u001f");
                start = at + 1;
            }
        }
        Utf8.copy(bytes, start, offset + length - start, sink);
    }
}
