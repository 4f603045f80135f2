package io.duckula.task.ddl;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.task.schema.ColumnSchema;
import io.duckula.task.value.MysqlCharsets;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Works out the labels of ENUM and SET columns as the server stores them. */
final class Labels {
    private static final Set<String> WIDE = Set.of("ucs2", "utf16", "utf16le", "utf32");
    private static final Set<String> ALL_OF_UNICODE = Set.of("utf8mb4", "utf16", "utf16le", "utf32", "gb18030");
    private static final Map<String, BitSet> REPERTOIRES = new ConcurrentHashMap<>();

    private Labels() {}

    /** Gives a column, whose charset is settled, the labels that these literals stand for. */
    static ColumnSchema resolve(ColumnSchema column, List<Token> literals, DdlSession session) {
        return column.withLabels(
                literals.stream()
                        .map(literal -> label(literal, column.charset(), session))
                        .toList(),
                Set.of());
    }

    /** CONVERT TO leaves the bytes of labels as they are, so a label keeps its text only where both charsets agree. */
    static ColumnSchema reinterpret(ColumnSchema column, String charset) {
        Set<Integer> doubtful = new HashSet<>(column.doubtfulLabels());
        String old = column.charset();
        for (int index = 0; index < column.labels().size(); index++) {
            int highest = column.labels().get(index).codePoints().max().orElse(0);
            boolean ascii = highest < 0x80 && !WIDE.contains(old) && !WIDE.contains(charset);
            boolean utf8 = highest <= 0xFFFF && old.startsWith("utf8") && charset.startsWith("utf8");
            if (!ascii && !utf8 && !old.equals(charset)) {
                doubtful.add(index);
            }
        }
        return column.withType(column.dataType(), 0, charset).withLabels(column.labels(), doubtful);
    }

    private static String label(Token literal, String charset, DdlSession session) {
        byte[] bytes = literal.bytes();
        if (charset.equals(MysqlCharsets.BINARY)) {
            return new String(bytes, UTF_8);
        }
        String text;
        if (literal.kind() == Token.Kind.BINARY || session.clientCharset().equals(MysqlCharsets.BINARY)) {
            text = MysqlCharsets.decode(charset, bytes, 0, bytes.length);
        } else {
            StringBuilder stored = new StringBuilder();
            ClientCharset client = ClientCharset.of(session);
            client.decode(bytes, 0, bytes.length)
                    .codePoints()
                    .forEach(point -> stored.appendCodePoint(
                            client.name().equals(charset) || holds(charset, point) ? point : '?'));
            text = stored.toString();
        }
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == ' ') {
            end--;
        }
        return text.substring(0, end);
    }

    private static boolean holds(String charset, int codePoint) {
        if (codePoint < 0x80 || ALL_OF_UNICODE.contains(charset)) {
            return true;
        }
        if (charset.equals("utf8mb3") || charset.equals("ucs2")) {
            return codePoint <= 0xFFFF;
        }
        return REPERTOIRES.computeIfAbsent(charset, Labels::repertoire).get(codePoint);
    }

    /** Every character of a legacy charset, found by decoding each sequence that could be one. */
    private static BitSet repertoire(String charset) {
        BitSet characters = new BitSet();
        int longest = MysqlCharsets.maxBytesPerCharacter(charset);
        for (int code = longest == 1 ? 0xFF00 : 0x8000; code <= 0xFFFF; code++) {
            // The three-byte characters of the Japanese EUC charsets all start with 0x8F.
            byte[] bytes = {(byte) 0x8F, (byte) (code >> 8), (byte) code};
            for (int length = 1; length <= longest; length++) {
                MysqlCharsets.decode(charset, bytes, bytes.length - length, length)
                        .codePoints()
                        .forEach(characters::set);
            }
        }
        return characters;
    }
}
