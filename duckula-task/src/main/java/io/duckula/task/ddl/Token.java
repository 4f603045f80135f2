package io.duckula.task.ddl;

import java.nio.charset.StandardCharsets;

/**
 * One token of SQL.
 *
 * @param text a name as it is meant, without quotes; a number or symbol as written; for a string or binary literal its
 *     bytes, one per character, since only its user knows their charset
 * @param keyword an unquoted word in upper case, or a symbol; otherwise empty
 */
record Token(Kind kind, String text, String keyword) {
    static final Token END = new Token(Kind.END, "", "");

    enum Kind {
        WORD,
        QUOTED_NAME,
        STRING,
        BINARY,
        NUMBER,
        SYMBOL,
        END
    }

    boolean is(String word) {
        return keyword.equals(word);
    }

    boolean isName() {
        return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
    }

    byte[] bytes() {
        return text.getBytes(StandardCharsets.ISO_8859_1);
    }
}
