package io.duckula.task.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.plugin.ByteSink;
import io.duckula.plugin.change.Row;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** SQL for stored values that MySQL would not get back from their text; see {@link Row#exactLiteral}. */
final class ExactLiterals {
    /** MySQL's JSON parser may miss the last bit of a double that is longer or has an exponent. */
    private static final Pattern SAFE_DOUBLE = Pattern.compile("(?=.{3,15}$)-?\\d+\\.\\d+");

    private static final Pattern SHORT_TIME = Pattern.compile("'-?([0-2]\\d|3[01]):.*");
    private static final int MAX_DECLARED_PRECISION = 65;
    private static final int MAX_DECLARED_SCALE = 30;
    private static final int VARBINARY = 15;

    private ExactLiterals() {}

    /** Rebuilds a document around the SQL values in it, which its text would turn into strings and doubles. */
    static @Nullable String ofJson(JsonCodec codec, byte[] bytes, int offset, int length) {
        if (length == 0) {
            return null;
        }
        // Printing proves the document sound, and so bounds the walk.
        codec.writeText(bytes, offset, length, new ByteSink());
        String value = new Document(codec, bytes, offset + length).typed(bytes[offset], offset + 1);
        return value == null ? null : "CAST(" + value + " AS JSON)";
    }

    private static String hex(byte[] bytes, int offset, int length) {
        return "X'" + HexFormat.of().formatHex(bytes, offset, offset + length) + "'";
    }

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Document(JsonCodec codec, byte[] bytes, int end) {

        /** An expression for a value, or null if its text will do. */
        @Nullable
        String typed(int type, int at) {
            if (BinaryJson.isContainer(type)) {
                return container(type, at);
            }
            if (type == BinaryJson.DOUBLE) {
                String text = print(type, at).toString();
                return SAFE_DOUBLE.matcher(text).matches() ? null : text + (text.contains("e") ? "" : "e0");
            }
            return type == BinaryJson.OPAQUE ? opaque(at) : null;
        }

        private @Nullable String container(int type, int at) {
            int count = BinaryJson.count(bytes, type, at, end);
            Map<Integer, String> typed = new HashMap<>();
            for (int i = 0; i < count; i++) {
                int entry = BinaryJson.valueEntry(type, at, count, i);
                String member = typed(bytes[entry], BinaryJson.valueStart(bytes, type, at, entry, end));
                if (member != null) {
                    typed.put(i, member);
                }
            }
            if (typed.isEmpty()) {
                return null;
            }
            StringJoiner call = new StringJoiner(", ", BinaryJson.isObject(type) ? "JSON_OBJECT(" : "JSON_ARRAY(", ")");
            for (int i = 0; i < count; i++) {
                if (BinaryJson.isObject(type)) {
                    int key = BinaryJson.keyStart(bytes, type, at, i, end);
                    call.add(string(bytes, key, BinaryJson.keyLength(bytes, type, at, i)));
                }
                int entry = BinaryJson.valueEntry(type, at, count, i);
                call.add(
                        typed.containsKey(i)
                                ? typed.get(i)
                                : parsed(bytes[entry], BinaryJson.valueStart(bytes, type, at, entry, end)));
            }
            return call.toString();
        }

        private @Nullable String opaque(int at) {
            int start = BinaryJson.contentStart(bytes, at + 1, end);
            String text = print(BinaryJson.OPAQUE, at).toString().replace('"', '\'');
            return switch (bytes[at] & 0xFF) {
                case JsonOpaque.DECIMAL -> decimal(text, bytes[start], bytes[start + 1]);
                case JsonOpaque.DATE -> "CAST(" + text + " AS DATE)";
                // MySQL 8 garbles more hours than these on their way into JSON, so a longer TIME stays a string.
                case JsonOpaque.TIME -> SHORT_TIME.matcher(text).matches() ? "TIME " + text : null;
                case JsonOpaque.DATETIME, JsonOpaque.TIMESTAMP -> "CAST(" + text + " AS DATETIME(6))";
                case VARBINARY -> hex(bytes, start, BinaryJson.contentLength(bytes, at + 1, start, end));
                // No literal has the other types; as strings they at least print alike.
                default -> null;
            };
        }

        private static String decimal(String text, int precision, int scale) {
            return precision > MAX_DECLARED_PRECISION || scale > MAX_DECLARED_SCALE
                    ? text
                    : "CAST(" + text + " AS DECIMAL(" + precision + "," + scale + "))";
        }

        private String parsed(int type, int at) {
            ByteSink text = print(type, at);
            return "CAST(" + string(text.array(), 0, text.size()) + " AS JSON)";
        }

        private ByteSink print(int type, int at) {
            ByteSink sink = new ByteSink();
            codec.writeValue(bytes, type, at, end, 0, Long.MAX_VALUE, sink);
            return sink;
        }

        /** Printable ASCII stays readable; anything that would need an escape is written in hexadecimal. */
        private static String string(byte[] utf8, int offset, int length) {
            String text = new String(utf8, offset, length, UTF_8);
            boolean plain = text.chars().allMatch(c -> c >= ' ' && c <= '~' && c != '\'' && c != '\\');
            return plain ? "'" + text + "'" : "_utf8mb4 " + hex(utf8, offset, length);
        }
    }
}
