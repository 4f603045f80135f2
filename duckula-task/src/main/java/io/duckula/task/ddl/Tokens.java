package io.duckula.task.ddl;

import io.duckula.common.source.catalog.TableName;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** A cursor over a statement's tokens, with the small steps that every part of the grammar takes. */
final class Tokens {
    private static final int LONGEST_QUOTED_TOKEN = 64;

    private final Lexer lexer;
    private final DdlSession session;
    private final List<Token> ahead = new ArrayList<>();
    private final List<TableName> tablesNamed = new ArrayList<>();

    Tokens(byte[] sql, DdlSession session) {
        this.lexer = new Lexer(sql, session);
        this.session = session;
    }

    DdlSession session() {
        return session;
    }

    Token peek() {
        return peek(0);
    }

    Token peek(int distance) {
        while (ahead.size() <= distance) {
            ahead.add(lexer.next());
        }
        return ahead.get(distance);
    }

    /** Takes a token, which must be there. */
    Token next() {
        if (peek().kind() == Token.Kind.END) {
            throw unexpected();
        }
        return ahead.remove(0);
    }

    boolean atEnd() {
        return peek().kind() == Token.Kind.END || at(";");
    }

    /** Whether a column, key or ALTER clause ends here. */
    boolean atItemEnd() {
        return atEnd() || at(",") || at(")");
    }

    /** Whether these keywords or symbols come next, in this order. */
    boolean at(String... words) {
        for (int index = 0; index < words.length; index++) {
            if (!peek(index).is(words[index])) {
                return false;
            }
        }
        return true;
    }

    boolean atAny(Set<String> words) {
        return words.contains(peek().keyword());
    }

    /** Takes these keywords or symbols if they all come next. */
    boolean accept(String... words) {
        boolean found = at(words);
        if (found) {
            ahead.subList(0, words.length).clear();
        }
        return found;
    }

    /** Takes one of these keywords if it comes next. */
    boolean acceptAny(String... words) {
        return Arrays.stream(words).anyMatch(word -> accept(word));
    }

    void expect(String... words) {
        if (!accept(words)) {
            throw unexpected();
        }
    }

    void expectEnd() {
        if (!atEnd()) {
            throw unexpected();
        }
    }

    boolean ifExists() {
        return accept("IF", "EXISTS");
    }

    boolean ifNotExists() {
        return accept("IF", "NOT", "EXISTS");
    }

    String name() {
        if (!peek().isName()) {
            throw unexpected();
        }
        return next().text();
    }

    /** A column's name, which older servers let one qualify with its table. */
    String columnName() {
        accept(".");
        String name = name();
        while (accept(".")) {
            name = name();
        }
        return name;
    }

    /** The name of a charset, collation or engine, which may also be written as a string; in lower case. */
    String settingName() {
        return (peek().kind() == Token.Kind.STRING ? next().text() : name()).toLowerCase(Locale.ROOT);
    }

    TableName tableName() {
        accept(".");
        String first = name();
        TableName name = !at(".", "*") && accept(".")
                ? new TableName(first, name())
                : new TableName(session.defaultDatabase(), first);
        tablesNamed.add(name);
        return name;
    }

    /** Every result of {@link #tableName()} so far. */
    List<TableName> tablesNamed() {
        return List.copyOf(tablesNamed);
    }

    /** A number without its fraction, as the server reads a length. */
    long number() {
        if (peek().kind() != Token.Kind.NUMBER) {
            throw unexpected();
        }
        String digits = next().text();
        int point = digits.indexOf('.');
        try {
            return Long.parseLong(point < 0 ? digits : digits.substring(0, point));
        } catch (NumberFormatException notWhole) {
            throw new DdlException("a number is out of range");
        }
    }

    /** Takes one token, or everything from an opening bracket to its partner. */
    void skip() {
        int depth = 0;
        do {
            Token token = next();
            depth += token.is("(") ? 1 : 0;
            depth -= token.is(")") ? 1 : 0;
        } while (depth > 0);
    }

    void skipToItemEnd() {
        while (!atItemEnd()) {
            skip();
        }
    }

    /** Takes MariaDB's limit on waiting for a lock. */
    void skipLockWait() {
        if (!accept("NOWAIT") && at("WAIT") && peek(1).kind() == Token.Kind.NUMBER) {
            next();
            next();
        }
    }

    DdlException unexpected() {
        Token token = peek();
        return new DdlException(
                switch (token.kind()) {
                    case END -> "it ends too early";
                    case STRING, BINARY -> "a literal was not expected";
                    default ->
                        "\"" + token.text().substring(0, Math.min(token.text().length(), LONGEST_QUOTED_TOKEN))
                                + "\" was not expected";
                });
    }
}
