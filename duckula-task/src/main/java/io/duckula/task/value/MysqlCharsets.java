package io.duckula.task.value;

import io.duckula.plugin.FatalException;
import io.duckula.task.connection.MysqlCodes;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The charsets of MySQL and MariaDB. Methods take a name in any spelling that {@link #normalize} knows, and return
 * normalized names. Thread-safe.
 */
public final class MysqlCharsets {
    /** The charset of bytes that are not text. */
    public static final String BINARY = "binary";

    /** Name, most bytes a character, and collation ids. The two vendors never give one id to different charsets. */
    private static final String TABLE = """
            armscii8 1 32 64
            ascii 1 11 65
            big5 2 1 84
            binary 1 63
            cp1250 1 26 34 44 66 99
            cp1251 1 14 23 50-52
            cp1256 1 57 67
            cp1257 1 29 58-59
            cp850 1 4 80
            cp852 1 40 81
            cp866 1 36 68
            cp932 2 95-96
            dec8 1 3 69
            eucjpms 3 97-98
            euckr 2 19 85
            gb18030 4 248-250
            gb2312 2 24 86
            gbk 2 28 87
            geostd8 1 92-93
            greek 1 25 70
            hebrew 1 16 71
            hp8 1 6 72
            keybcs2 1 37 73
            koi8r 1 7 74
            koi8u 1 22 75
            latin1 1 5 8 15 31 47-49 94
            latin2 1 2 9 21 27 77
            latin5 1 30 78
            latin7 1 20 41-42 79
            macce 1 38 43
            macroman 1 39 53
            sjis 2 13 88
            swe7 1 10 82
            tis620 1 18 89
            ucs2 2 35 90 128-159 640-671 2560-2815
            ujis 3 12 91
            utf16 4 54-55 101-124 672-703 2816-3071
            utf16le 4 56 62
            utf32 4 60-61 160-183 736-767 3072-3327
            utf8mb3 3 33 76 83 192-223 576-607 2048-2303
            utf8mb4 4 45-46 224-247 255-323 608-639 2304-2559
            """;

    /** MariaDB numbers the NO PAD twin of a collation this much higher. */
    private static final int NO_PAD_OFFSET = 1024;

    private static final Map<String, Integer> MAX_BYTES = new HashMap<>();
    private static final Map<Integer, String> BY_COLLATION_ID = new HashMap<>();
    private static final Map<String, TextDecoder> DECODERS = new ConcurrentHashMap<>();

    static {
        for (String line : TABLE.strip().split("\n", -1)) {
            String[] words = line.split(" ", -1);
            MAX_BYTES.put(words[0], Integer.parseInt(words[1]));
            for (int i = 2; i < words.length; i++) {
                String[] range = words[i].split("-", -1);
                for (int id = Integer.parseInt(range[0]); id <= Integer.parseInt(range[range.length - 1]); id++) {
                    BY_COLLATION_ID.put(id, words[0]);
                }
            }
        }
    }

    private MysqlCharsets() {}

    /** The name in lower case, with {@code utf8} spelt {@code utf8mb3}. */
    public static String normalize(String charset) {
        String name = charset.toLowerCase(Locale.ROOT);
        return name.equals("utf8") ? "utf8mb3" : name;
    }

    /** Whether this names a charset. */
    public static boolean isKnown(String charset) {
        return MAX_BYTES.containsKey(normalize(charset));
    }

    /** The charset of a collation as the binlog numbers it, or null for an unknown id. */
    public static @Nullable String ofCollationId(int id) {
        return BY_COLLATION_ID.get(id > NO_PAD_OFFSET && id < 2 * NO_PAD_OFFSET ? id - NO_PAD_OFFSET : id);
    }

    /** The charset of a collation, or null if its name has none, as with MariaDB's {@code uca1400_ai_ci}. */
    public static @Nullable String ofCollation(String collation) {
        int separator = collation.indexOf('_');
        String charset = normalize(separator < 0 ? collation : collation.substring(0, separator));
        return isKnown(charset) ? charset : null;
    }

    /**
     * The most bytes that one character takes.
     *
     * @throws FatalException if the charset is unknown
     */
    public static int maxBytesPerCharacter(String charset) {
        Integer maxBytes = MAX_BYTES.get(normalize(charset));
        if (maxBytes == null) {
            throw new FatalException(
                    MysqlCodes.CHARSET,
                    "The character set '" + charset + "' is not known to duckula.",
                    "Convert the columns that use it to utf8mb4, or leave their table out of the rules.");
        }
        return maxBytes;
    }

    /**
     * The decoder of a charset. That of {@code binary} reads UTF-8, as the server's conversion does.
     *
     * @throws FatalException if the charset is unknown
     */
    public static TextDecoder decoder(String charset) {
        return DECODERS.computeIfAbsent(normalize(charset), MysqlCharsets::newDecoder);
    }

    private static TextDecoder newDecoder(String charset) {
        return switch (charset) {
            case "utf8mb3", "utf8mb4", BINARY -> Utf8::copy;
            case "ucs2" -> WideDecoder.UCS2;
            case "utf16" -> WideDecoder.UTF16;
            case "utf16le" -> WideDecoder.UTF16LE;
            case "utf32" -> WideDecoder.UTF32;
            default -> new LegacyDecoder(charset, maxBytesPerCharacter(charset));
        };
    }

    /** Text in a charset as a string; short for {@link #decoder} and {@link TextDecoder#decode}. */
    public static String decode(String charset, byte[] bytes, int offset, int length) {
        return decoder(charset).decode(bytes, offset, length);
    }
}
