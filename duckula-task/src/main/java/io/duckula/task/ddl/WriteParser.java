package io.duckula.task.ddl;

import io.duckula.common.source.catalog.TableName;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Finds the tables that a statement-format write may change. */
final class WriteParser {
    private static final Set<String> MODIFIERS =
            Set.of("LOW_PRIORITY", "HIGH_PRIORITY", "DELAYED", "QUICK", "IGNORE", "INTO");
    private static final Set<String> AFTER_TABLES = Set.of("SET", "WHERE", "ORDER", "LIMIT", "RETURNING");
    private static final Set<String> QUERY_STARTS = Set.of("SELECT", "WITH", "VALUES", "TABLE");

    private final Tokens tokens;
    private final Set<TableName> tables = new LinkedHashSet<>();
    private Statement.Write.Form form = Statement.Write.Form.ROWS;

    private WriteParser(Tokens tokens) {
        this.tokens = tokens;
    }

    /** Reads from after the first word. */
    static Statement.Write parse(Tokens tokens, String verb, String text) {
        WriteParser parser = new WriteParser(tokens);
        try {
            parser.statement(verb.equals("WITH") ? parser.verbAfterWith() : verb);
            return new Statement.Write(text, List.copyOf(parser.tables), parser.form);
        } catch (DdlException unreadable) {
            return new Statement.Write(text, List.of(), Statement.Write.Form.ROWS);
        }
    }

    private String verbAfterWith() {
        while (!tokens.at("UPDATE") && !tokens.at("DELETE") && !tokens.at("SELECT")) {
            tokens.skip();
        }
        return tokens.next().keyword();
    }

    private void statement(String verb) {
        while (tokens.atAny(MODIFIERS)) {
            tokens.next();
        }
        switch (verb) {
            case "INSERT", "REPLACE" -> tables.add(tokens.tableName());
            case "LOAD" -> {
                while (!tokens.accept("INTO", "TABLE")) {
                    tokens.next();
                }
                tables.add(tokens.tableName());
            }
            case "UPDATE" -> references();
            case "DELETE" -> delete();
            default -> throw new DdlException("only a stored routine knows what it writes");
        }
    }

    private void delete() {
        boolean single = tokens.at("FROM");
        // What comes before FROM may be aliases, and the tables behind them all come after it.
        while (!tokens.accept("FROM")) {
            tokens.next();
        }
        tables.add(tokens.at("(") ? firstInBrackets() : tokens.tableName());
        if (single && tokens.atEnd()) {
            form = Statement.Write.Form.DELETE_ALL;
        }
        scan(false, single);
    }

    private TableName firstInBrackets() {
        while (tokens.at("(")) {
            tokens.next();
        }
        if (tokens.atAny(QUERY_STARTS)) {
            throw tokens.unexpected();
        }
        return tokens.tableName();
    }

    private void references() {
        scan(true, false);
    }

    /** Collects the tables of a join; with {@code usingRestarts}, those before USING were only aliases. */
    private void scan(boolean startsWithTable, boolean usingRestarts) {
        boolean tableNext = startsWithTable;
        boolean restarts = usingRestarts;
        while (!tokens.atEnd() && !tokens.atAny(AFTER_TABLES)) {
            if (tableNext) {
                tableNext = tableOrOpening();
            } else if (restarts && tokens.accept("USING")) {
                tables.clear();
                restarts = false;
                tableNext = true;
            } else if (!tokens.accept("FOR", "JOIN") && !tokens.accept("FOR", "ORDER")) {
                tableNext = tokens.at(",") || tokens.at("JOIN") || tokens.at("STRAIGHT_JOIN");
                tokens.skip();
            }
        }
    }

    /** Returns whether a table is still to come. */
    private boolean tableOrOpening() {
        if (tokens.accept("{", "OJ") || tokens.accept("LATERAL")) {
            return true;
        }
        if (tokens.at("(") && !QUERY_STARTS.contains(tokens.peek(1).keyword())) {
            tokens.next();
            return true;
        }
        if (tokens.at("(") || tokens.at("JSON_TABLE", "(")) {
            tokens.skip();
        } else {
            tables.add(tokens.tableName());
        }
        return false;
    }
}
