package io.duckula.task.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** SQL for text, which means the same under every sql_mode. */
public final class TextLiterals {
    private static final Set<String> UTF8_CHARSETS = Set.of("utf8mb4", "utf8mb3");

    /** In these, each character that Unicode has comes back as the same bytes. Others have some characters twice. */
    private static final Set<String> REVERSIBLE_CHARSETS =
            Set.of("ascii", "latin1", "cp1251", "gb2312", "gbk", "euckr", "ucs2", "utf16", "utf16le", "utf32");

    private TextLiterals() {}

    /** A string, which takes on the collation of a column that it is compared with. */
    public static String of(String text) {
        return "_utf8mb4 " + hex(text.getBytes(UTF_8));
    }

    /** A binary string. */
    public static String hex(byte[] bytes) {
        return "X'" + HexFormat.of().formatHex(bytes) + "'";
    }

    /** The bytes of stored text that MySQL would not get back from its Unicode form; otherwise null. */
    public static @Nullable String exact(String charset, byte[] bytes, int offset, int length) {
        if (UTF8_CHARSETS.contains(charset)) {
            return null;
        }
        String text = MysqlCharsets.decode(charset, bytes, offset, length);
        byte[] utf8 = text.getBytes(UTF_8);
        // The Japanese charsets have a second backslash, and choose that one.
        boolean plainAscii = utf8.length == text.length()
                && Arrays.equals(utf8, 0, utf8.length, bytes, offset, offset + length)
                && text.indexOf('\\') < 0;
        boolean reversible =
                REVERSIBLE_CHARSETS.contains(charset) && text.indexOf('?') < 0 && text.indexOf('\ufffd') < 0;
        return plainAscii || reversible ? null : hex(Arrays.copyOfRange(bytes, offset, offset + length));
    }
}
