package io.duckula.task.ddl;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.change.SchemaChange;
import io.duckula.task.schema.ColumnSchema;
import io.duckula.task.schema.MysqlCatalog;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Loads a script of table definitions, such as the output of {@code mysqldump --no-data}, into a catalog. */
public final class SchemaScript {
    private static final String DUMP_HEADER = "-- Host: ";
    private static final String DUMP_DATABASE = "    Database: ";

    /** MariaDB's dumps start with a command for its client, inside a comment that no delimiter ends. */
    private static final String SANDBOX = "/*M!999999\\-";

    private static final String OLD_SANDBOX = "/*!999999\\-";
    private static final String CURE =
            "Supply the output of mysqldump --no-data --databases for the captured databases.";

    private final byte[] script;
    private final String source;
    private final MysqlCatalog catalog;
    private DdlSession session;
    private byte[] delimiter = {';'};
    private int at;

    private SchemaScript(byte[] script, String source, DdlSession session, MysqlCatalog catalog) {
        this.script = script;
        this.source = source;
        this.session = session;
        this.catalog = catalog;
    }

    /**
     * Runs a script's DDL on a catalog. A table whose definition cannot be read becomes unknown, with the reason.
     *
     * @param script its bytes, without a byte order mark
     * @param source the script's name, for messages
     * @param session how to read it until it says USE or SET NAMES; without a default database, the one that mysqldump's
     *     header names is taken
     * @throws InvalidInputException if a quote or comment is not closed, a table has no database, or there is no table
     */
    public static void load(byte[] script, String source, DdlSession session, MysqlCatalog catalog) {
        new SchemaScript(script, source, session, catalog).run();
    }

    private void run() {
        boolean anyTable = false;
        while (at < script.length) {
            int start = at;
            try {
                if (!skipLine()) {
                    anyTable |= execute(nextStatement());
                }
            } catch (DdlException failure) {
                long line = 1
                        + IntStream.range(0, start)
                                .filter(offset -> script[offset] == '\n')
                                .count();
                throw new InvalidInputException(
                        "The statement at line " + line + " of " + source + " cannot be used: " + failure.reason()
                                + ".",
                        CURE);
            }
        }
        if (!anyTable) {
            throw new InvalidInputException(source + " defines no table.", CURE);
        }
    }

    /** Skips white space, a comment line or a DELIMITER command, and returns whether there was one. */
    private boolean skipLine() {
        if (script[at] >= 0 && script[at] <= ' ') {
            at++;
            return true;
        }
        if ("-#dD".indexOf(script[at]) < 0 && !startsWith(at, SANDBOX) && !startsWith(at, OLD_SANDBOX)) {
            return false;
        }
        int end = lineEnd(at);
        String line = new String(script, at, end - at, UTF_8).strip();
        String[] words = line.replace('\t', ' ').split(" ", 2);
        if (words[0].equalsIgnoreCase("DELIMITER") && words.length == 2) {
            delimiter = words[1].strip().getBytes(UTF_8);
        } else if (line.startsWith(DUMP_HEADER)
                && line.contains(DUMP_DATABASE)
                && session.defaultDatabase().isEmpty()) {
            use(line.substring(line.indexOf(DUMP_DATABASE) + DUMP_DATABASE.length()), session.clientCharset());
        } else if (Stream.of("--", "#", SANDBOX, OLD_SANDBOX).noneMatch(line::startsWith)) {
            return false;
        }
        at = end;
        return true;
    }

    private byte[] nextStatement() {
        int start = at;
        ClientCharset charset = ClientCharset.of(session);
        while (at < script.length && !startsWith(at, delimiter)) {
            byte next = script[at];
            if (next == '\'' || next == '"' || next == '`') {
                skipQuoted(next, charset);
            } else if (next == '#'
                    || (startsWith(at, "--") && (at + 2 == script.length || (script[at + 2] & 0xFF) <= ' '))) {
                at = lineEnd(at);
            } else if (startsWith(at, "/*") && !startsWith(at, "/*!")) {
                skipComment();
            } else {
                at += charset.width(script, at);
            }
        }
        byte[] statement = Arrays.copyOfRange(script, start, at);
        at += delimiter.length;
        return statement;
    }

    private void skipQuoted(byte quote, ClientCharset charset) {
        at++;
        while (at < script.length && script[at] != quote) {
            at += script[at] == '\\' && quote != '`' ? 2 : charset.width(script, at);
        }
        if (at++ >= script.length) {
            throw new DdlException("a quote is not closed");
        }
    }

    private void skipComment() {
        at += 2;
        while (!startsWith(at, "*/")) {
            if (at++ >= script.length) {
                throw new DdlException("a comment is not closed");
            }
        }
        at += 2;
    }

    /** Returns whether the statement concerned a table. */
    private boolean execute(byte[] sql) {
        Tokens tokens = new Tokens(sql, session);
        if (tokens.accept("USE")) {
            use(tokens.name(), session.clientCharset());
        } else if (tokens.accept("SET", "NAMES")) {
            use(session.defaultDatabase(), tokens.settingName());
        } else if (tokens.accept("SET", "CHARACTER_SET_CLIENT", "=") && !tokens.at("@")) {
            use(session.defaultDatabase(), tokens.settingName());
        } else if (Statement.parse(sql, session) instanceof Ddl ddl) {
            List<Effect> effects = ddl.applyTo(catalog);
            if (effects.stream().anyMatch(effect -> effect.table().database().isEmpty())) {
                throw new DdlException("it names no database, and no USE comes before it");
            }
            if (effects.stream().anyMatch(SchemaScript::isGarbled)) {
                throw new DdlException("its names are not in the encoding that the file declares, by default UTF-8;"
                        + " save the file as UTF-8, or start it with SET NAMES");
            }
            return effects.stream().anyMatch(effect -> effect.kind() == SchemaChange.Kind.CREATE);
        }
        return false;
    }

    /**
     * Whether a name or an ENUM or SET label could not be decoded. The statement cannot be checked as a whole, because
     * mysqldump writes binary defaults as raw bytes.
     */
    private static boolean isGarbled(Effect effect) {
        List<ColumnSchema> columns =
                effect.schema() == null ? List.of() : effect.schema().columns();
        return Stream.concat(
                        Stream.of(effect.table().toString()),
                        columns.stream().map(column -> column.name() + column.labels()))
                .anyMatch(text -> text.indexOf('\ufffd') >= 0);
    }

    private void use(String database, String charset) {
        session = session.with(database, session.sqlMode(), charset);
    }

    private int lineEnd(int start) {
        int end = start;
        while (end < script.length && script[end] != '\n') {
            end++;
        }
        return end;
    }

    private boolean startsWith(int offset, String text) {
        return startsWith(offset, text.getBytes(UTF_8));
    }

    private boolean startsWith(int offset, byte[] bytes) {
        return offset + bytes.length <= script.length
                && Arrays.equals(script, offset, offset + bytes.length, bytes, 0, bytes.length);
    }
}
