package io.duckula.elasticsearch;

/**
 * Tells whether valid UTF-8 is exactly one JSON value, within the limits of the server's own parser. Setting up a real
 * parser for each value would cost more than writing the rest of the document.
 */
final class JsonSyntax {
    private static final int DEEPEST = 1000;
    private static final int LONGEST_NUMBER = 1000;
    private static final int END = -1;

    private final byte[] bytes;
    private final int end;
    private int at;

    private JsonSyntax(byte[] bytes, int start, int end) {
        this.bytes = bytes;
        this.at = start;
        this.end = end;
    }

    /** Line breaks between the tokens are turned into spaces on the way, since a bulk has one document a line. */
    static boolean checkAndUnfold(byte[] bytes, int start, int end) {
        JsonSyntax syntax = new JsonSyntax(bytes, start, end);
        return syntax.value(0) && syntax.nextToken() == END;
    }

    private boolean value(int depth) {
        return switch (nextToken()) {
            case '{' -> depth < DEEPEST && members('}', depth + 1);
            case '[' -> depth < DEEPEST && members(']', depth + 1);
            case '"' -> string();
            case 't' -> word("true");
            case 'f' -> word("false");
            case 'n' -> word("null");
            default -> number();
        };
    }

    private boolean members(char closing, int depth) {
        at++;
        if (nextToken() != closing) {
            do {
                if ((closing == '}' && !name()) || !value(depth)) {
                    return false;
                }
                nextToken();
            } while (take(','));
        }
        return take(closing);
    }

    private boolean name() {
        return nextToken() == '"' && string() && nextToken() == ':' && take(':');
    }

    private boolean string() {
        at++;
        while (at < end) {
            int next = bytes[at++] & 0xFF;
            if (next == '"') {
                return true;
            }
            if (next < ' ' || (next == '\\' && !escape())) {
                return false;
            }
        }
        return false;
    }

    private boolean escape() {
        if (!take('u')) {
            return takeAny("\"\\/bfnrt");
        }
        for (int digit = 0; digit < 4; digit++) {
            if (!takeAny("0123456789abcdefABCDEF")) {
                return false;
            }
        }
        return true;
    }

    private boolean word(String word) {
        for (int i = 0; i < word.length(); i++) {
            if (!take(word.charAt(i))) {
                return false;
            }
        }
        return true;
    }

    private boolean number() {
        int start = at;
        take('-');
        boolean valid = (take('0') || digits()) && (!take('.') || digits());
        if (take('e') || take('E')) {
            takeAny("+-");
            valid &= digits();
        }
        return valid && at - start <= LONGEST_NUMBER;
    }

    private boolean digits() {
        int start = at;
        while (at < end && bytes[at] >= '0' && bytes[at] <= '9') {
            at++;
        }
        return at > start;
    }

    /** Passes over white space, and returns the byte after it without taking it. */
    private int nextToken() {
        for (; at < end; at++) {
            int next = bytes[at] & 0xFF;
            if (next == '\n' || next == '\r') {
                bytes[at] = ' ';
            } else if (next != ' ' && next != '\t') {
                return next;
            }
        }
        return END;
    }

    private boolean take(char wanted) {
        boolean found = at < end && bytes[at] == wanted;
        at += found ? 1 : 0;
        return found;
    }

    private boolean takeAny(String wanted) {
        boolean found = at < end && wanted.indexOf(bytes[at] & 0xFF) >= 0;
        at += found ? 1 : 0;
        return found;
    }
}
