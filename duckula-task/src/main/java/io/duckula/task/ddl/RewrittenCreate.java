package io.duckula.task.ddl;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/**
 * Recognises a CREATE TABLE that the server wrote itself: for CREATE ... SELECT, for LIKE of a temporary table, or to
 * show a generated primary key. That text is UTF-8 with backslash escapes, whatever the session's settings say.
 */
final class RewrittenCreate {
    private static final byte[] CREATE = "CREATE ".getBytes(UTF_8);

    private RewrittenCreate() {}

    /** The session under which to read the statement. */
    static DdlSession sessionFor(byte[] sql, DdlSession session) {
        if (!Arrays.equals(sql, 0, Math.min(sql.length, CREATE.length), CREATE, 0, CREATE.length)) {
            return session;
        }
        String text = new String(sql, UTF_8);
        if (!hasServerLayout(text) || !Arrays.equals(text.getBytes(UTF_8), sql)) {
            return session;
        }
        return session.with(
                session.defaultDatabase(), session.sqlMode() & ~SqlMode.NO_BACKSLASH_ESCAPES.mask(), "utf8mb4");
    }

    private static boolean hasServerLayout(String text) {
        int firstLineEnd = text.indexOf('\n');
        int options = text.lastIndexOf("\n)");
        if (options < 0
                || !(text.startsWith(" (\n  `", firstLineEnd - 2) || text.startsWith(" (\n  \"", firstLineEnd - 2))) {
            return false;
        }
        // A replayed SHOW CREATE TABLE has the same layout, but always names both the engine and the charset.
        boolean replayed = text.startsWith("\n) ENGINE=", options) && text.indexOf(" DEFAULT CHARSET=", options) >= 0;
        return !replayed
                || text.endsWith(" START TRANSACTION")
                || text.contains(" bigint unsigned NOT NULL AUTO_INCREMENT /*!80023 INVISIBLE */");
    }
}
