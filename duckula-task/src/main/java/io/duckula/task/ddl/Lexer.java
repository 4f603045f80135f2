package io.duckula.task.ddl;

import java.nio.charset.StandardCharsets;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Splits a statement's bytes into tokens as the server does, one at a time, so that a long tail costs nothing. */
final class Lexer {
    private final byte[] sql;
    private final DdlSession session;
    private final ClientCharset charset;
    private final Comments comments;
    private int at;
    private boolean afterName;
    private boolean afterQualifier;

    Lexer(byte[] sql, DdlSession session) {
        this.sql = sql;
        this.session = session;
        this.charset = ClientCharset.of(session);
        this.comments = new Comments(sql, session);
    }

    /** The next token, and {@link Token#END} for ever once there is none. */
    Token next() {
        int previousEnd = at;
        at = comments.skip(at);
        if (at > previousEnd) {
            afterName = false;
        }
        Token token = at < sql.length ? read() : Token.END;
        afterName = token.isName();
        afterQualifier = token.is(".");
        return token;
    }

    private Token read() {
        int first = byteAt(at);
        if (first == '`' || (first == '"' && session.has(SqlMode.ANSI_QUOTES))) {
            return quotedName(first);
        }
        if (first == '[' && session.mariaDb() && session.has(SqlMode.MSSQL)) {
            return quotedName(']');
        }
        if (first == '\'' || first == '"') {
            return new Token(Token.Kind.STRING, quoted(first, !session.has(SqlMode.NO_BACKSLASH_ESCAPES)), "");
        }
        if (isWordByte(first) || (first == '.' && !afterName && isDigit(byteAt(at + 1)))) {
            return wordOrLiteral();
        }
        at++;
        String symbol = String.valueOf((char) first);
        return new Token(Token.Kind.SYMBOL, symbol, symbol);
    }

    private Token wordOrLiteral() {
        int start = at;
        while (isWordByte(byteAt(at))) {
            at += charset.width(sql, at);
        }
        String word = charset.decode(sql, start, at - start);
        if (afterQualifier && at > start) {
            return new Token(Token.Kind.QUOTED_NAME, word, "");
        }
        int numberEnd = numberEnd(start);
        if (numberEnd >= at) {
            at = numberEnd;
            return new Token(Token.Kind.NUMBER, charset.decode(sql, start, at - start), "");
        }
        // The server folds only ASCII when it looks for a keyword.
        String keyword = word.chars().allMatch(letter -> letter < 0x80) ? word.toUpperCase(Locale.ROOT) : "";
        String bytes = binaryLiteral(word, keyword);
        return bytes != null ? new Token(Token.Kind.BINARY, bytes, "") : new Token(Token.Kind.WORD, word, keyword);
    }

    /** The bytes of X'41', B'1000001', 0x41 or 0b1000001 if the word begins one; otherwise null. */
    private @Nullable String binaryLiteral(String word, String keyword) {
        if (byteAt(at) == '\'' && (keyword.equals("X") || keyword.equals("B"))) {
            return packDigits(quoted('\'', false), keyword.equals("X") ? 4 : 1);
        }
        if (word.length() > 2 && (word.startsWith("0x") || word.startsWith("0b"))) {
            return packDigits(word.substring(2), word.charAt(1) == 'x' ? 4 : 1);
        }
        return null;
    }

    private static @Nullable String packDigits(String digits, int bitsEach) {
        int perByte = Byte.SIZE / bitsEach;
        byte[] bytes = new byte[(digits.length() + perByte - 1) / perByte];
        for (int fromEnd = 0; fromEnd < digits.length(); fromEnd++) {
            char digit = digits.charAt(digits.length() - 1 - fromEnd);
            int value = digit < 0x80 ? Character.digit(digit, 1 << bitsEach) : -1;
            if (value < 0) {
                return null;
            }
            bytes[bytes.length - 1 - fromEnd / perByte] |= (byte) (value << (fromEnd % perByte * bitsEach));
        }
        return new String(bytes, StandardCharsets.ISO_8859_1);
    }

    private int numberEnd(int start) {
        int end = digitsEnd(start);
        if (byteAt(end) == '.') {
            end = digitsEnd(end + 1);
        }
        if (end > start && (byteAt(end) == 'e' || byteAt(end) == 'E')) {
            int exponent = byteAt(end + 1) == '-' || byteAt(end + 1) == '+' ? end + 2 : end + 1;
            return isDigit(byteAt(exponent)) ? digitsEnd(exponent) : end;
        }
        return end;
    }

    private int digitsEnd(int start) {
        int end = start;
        while (isDigit(byteAt(end))) {
            end++;
        }
        return end;
    }

    private Token quotedName(int close) {
        byte[] name = quoted(close, false).getBytes(StandardCharsets.ISO_8859_1);
        return new Token(Token.Kind.QUOTED_NAME, charset.decode(name, 0, name.length), "");
    }

    /** The bytes between the quote at the current offset and its partner, one per character. */
    private String quoted(int close, boolean escapes) {
        StringBuilder bytes = new StringBuilder();
        at++;
        while (at < sql.length) {
            int width = charset.width(sql, at);
            int next = byteAt(at++);
            if (next == close && byteAt(at) != close) {
                return bytes.toString();
            }
            if (width == 2) {
                bytes.append((char) next).append((char) byteAt(at++));
            } else if (next == close) {
                bytes.append((char) byteAt(at++));
            } else if (next == '\\' && escapes && at < sql.length) {
                bytes.append(unescape((char) byteAt(at++)));
            } else {
                bytes.append((char) next);
            }
        }
        throw new DdlException("a quote is not closed");
    }

    private static String unescape(char escaped) {
        return switch (escaped) {
            case '0' -> "\0";
            case 'b' -> "\b";
            case 'n' -> "\n";
            case 'r' -> "\r";
            case 't' -> "\t";
            case 'Z' -> "\032";
            case '%', '_' -> "\\" + escaped;
            default -> String.valueOf(escaped);
        };
    }

    private static boolean isWordByte(int value) {
        return value >= 0x80 || value == '_' || value == '$' || Character.isLetterOrDigit(value);
    }

    private static boolean isDigit(int value) {
        return value >= '0' && value <= '9';
    }

    private int byteAt(int offset) {
        return offset < sql.length ? sql[offset] & 0xFF : -1;
    }
}
