package io.duckula.task.ddl;

import java.nio.charset.StandardCharsets;

/** Skips the blanks and comments between tokens, and steps into the versioned comments that the server ran. */
final class Comments {
    private final byte[] sql;
    private final DdlSession session;
    private boolean insideVersioned;

    Comments(byte[] sql, DdlSession session) {
        this.sql = sql;
        this.session = session;
    }

    /** The offset of the first token at or after this one, or the end. */
    int skip(int offset) {
        int at = offset;
        for (int next = skipOne(at); next != at; next = skipOne(at)) {
            at = next;
        }
        return at;
    }

    private int skipOne(int at) {
        int first = byteAt(at);
        if (first == ' ' || (first >= '\t' && first <= '\r')) {
            return at + 1;
        }
        if (first == '#' || (pairAt(at, '-', '-') && byteAt(at + 2) <= ' ')) {
            int end = at;
            while (end < sql.length && sql[end] != '\n') {
                end++;
            }
            return end;
        }
        if (insideVersioned && pairAt(at, '*', '/')) {
            insideVersioned = false;
            return at + 2;
        }
        return pairAt(at, '/', '*') ? block(at + 2) : at;
    }

    private int block(int body) {
        boolean mariaDbOnly = session.mariaDb() && pairAt(body, 'M', '!');
        if (!mariaDbOnly && byteAt(body) != '!') {
            return end(body, false);
        }
        int start = body + (mariaDbOnly ? 2 : 1);
        int digits = versionDigits(start);
        int version = digits == 0 ? 0 : Integer.parseInt(new String(sql, start, digits, StandardCharsets.US_ASCII));
        // MariaDB parted from MySQL before 5.7, and passes over what is meant for later versions of that.
        boolean foreign = session.mariaDb() && !mariaDbOnly && version >= 50700 && version <= 99999;
        if (foreign || version > session.serverVersion()) {
            return end(start, true);
        }
        insideVersioned = true;
        return start + digits;
    }

    private int versionDigits(int start) {
        int count = 0;
        while (count < 6 && byteAt(start + count) >= '0' && byteAt(start + count) <= '9') {
            count++;
        }
        if (count == 6 && !session.mariaDb() && (session.serverVersion() < 80034 || byteAt(start + 6) > ' ')) {
            return 5;
        }
        return count < 5 ? 0 : count;
    }

    private int end(int body, boolean mayNest) {
        int at = body;
        while (!pairAt(at, '*', '/')) {
            if (at >= sql.length) {
                throw new DdlException("a comment is not closed");
            }
            at = mayNest && pairAt(at, '/', '*') ? end(at + 2, false) : at + 1;
        }
        return at + 2;
    }

    private boolean pairAt(int at, char first, char second) {
        return byteAt(at) == first && byteAt(at + 1) == second;
    }

    private int byteAt(int at) {
        return at < sql.length ? sql[at] & 0xFF : -1;
    }
}
