package io.duckula.task.ddl;

import io.duckula.common.source.catalog.TableName;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Tells the kinds of statement apart, and reads those that control transactions. */
record StatementParser(Tokens tokens, String text) {
    private static final int MOST_NAMES = 1000;

    static Statement parse(byte[] sql, DdlSession logged, int errorCode) {
        DdlSession session = RewrittenCreate.sessionFor(sql, logged);
        String text = ClientCharset.of(session).decode(sql, 0, sql.length);
        try {
            return new StatementParser(new Tokens(sql, session), text).statement(errorCode);
        } catch (DdlException unreadable) {
            return new Statement.Unrecognised(text, namesIn(new Tokens(sql, session)));
        }
    }

    private Statement statement(int errorCode) {
        while (tokens.accept("SET", "STATEMENT")) {
            while (!tokens.accept("FOR")) {
                tokens.skip();
            }
        }
        if (tokens.atEnd()) {
            return new Statement.Irrelevant(text);
        }
        String verb = tokens.next().keyword();
        return switch (verb) {
            case "BEGIN" -> begin();
            case "START" -> tokens.at("TRANSACTION") ? new Statement.Begin(text) : new Statement.Irrelevant(text);
            case "COMMIT" -> new Statement.Commit(text);
            case "ROLLBACK" -> rollback();
            case "SAVEPOINT" -> new Statement.Savepoint(text, tokens.name());
            case "XA" -> xa();
            case "INSERT", "REPLACE", "UPDATE", "DELETE", "WITH", "SELECT", "DO", "CALL", "(" ->
                WriteParser.parse(tokens, verb, text);
            case "LOAD" -> tokens.at("INDEX") ? new Statement.Irrelevant(text) : WriteParser.parse(tokens, verb, text);
            case "CREATE", "ALTER", "DROP", "RENAME", "TRUNCATE" -> new DdlParser(tokens, text).parse(verb, errorCode);
            case "ANALYZE" -> analyze();
            case "GRANT",
                    "REVOKE",
                    "SET",
                    "FLUSH",
                    "OPTIMIZE",
                    "REPAIR",
                    "CHECK",
                    "CHECKSUM",
                    "CACHE",
                    "RELEASE",
                    "INSTALL",
                    "UNINSTALL",
                    "LOCK",
                    "UNLOCK",
                    "USE",
                    "RESET",
                    "PURGE",
                    "SHOW" -> new Statement.Irrelevant(text);
            default -> throw tokens.unexpected();
        };
    }

    private Statement begin() {
        tokens.accept("WORK");
        tokens.expectEnd();
        return new Statement.Begin(text);
    }

    private Statement rollback() {
        tokens.accept("WORK");
        if (!tokens.accept("TO")) {
            return new Statement.Rollback(text);
        }
        if (tokens.peek(1).isName()) {
            tokens.expect("SAVEPOINT");
        }
        return new Statement.RollbackTo(text, tokens.name());
    }

    /** MariaDB's ANALYZE also runs a write in order to explain it. */
    private Statement analyze() {
        if (tokens.accept("FORMAT", "=")) {
            tokens.next();
        }
        boolean writes = tokens.atAny(Set.of("UPDATE", "DELETE", "INSERT", "REPLACE"));
        return writes ? WriteParser.parse(tokens, tokens.next().keyword(), text) : new Statement.Irrelevant(text);
    }

    private Statement xa() {
        Statement.Xa.Step step = switch (tokens.next().keyword()) {
            case "START", "BEGIN" -> Statement.Xa.Step.START;
            case "END" -> Statement.Xa.Step.END;
            case "PREPARE" -> Statement.Xa.Step.PREPARE;
            case "COMMIT" -> Statement.Xa.Step.COMMIT;
            case "ROLLBACK" -> Statement.Xa.Step.ROLLBACK;
            default -> throw tokens.unexpected();
        };
        String global = xidPart();
        String branch = tokens.accept(",") ? xidPart() : "";
        long format = tokens.accept(",") ? tokens.number() : 1;
        return new Statement.Xa(text, step, "X'" + global + "',X'" + branch + "'," + format);
    }

    private String xidPart() {
        if (tokens.peek().kind() != Token.Kind.STRING && tokens.peek().kind() != Token.Kind.BINARY) {
            throw tokens.unexpected();
        }
        return HexFormat.of().formatHex(tokens.next().bytes());
    }

    private static List<TableName> namesIn(Tokens tokens) {
        Set<TableName> names = new LinkedHashSet<>();
        try {
            while (tokens.peek().kind() != Token.Kind.END && names.size() < MOST_NAMES) {
                Token first = tokens.next();
                if (first.isName()) {
                    boolean qualified = tokens.accept(".") && tokens.peek().isName();
                    names.add(
                            qualified
                                    ? new TableName(first.text(), tokens.name())
                                    : new TableName(tokens.session().defaultDatabase(), first.text()));
                }
            }
            return List.copyOf(names);
        } catch (DdlException unclosed) {
            return List.copyOf(names);
        }
    }
}
