package io.duckula.task.ddl;

import io.duckula.task.value.MysqlCharsets;
import java.util.Set;

/** Reads the options of a table or database. */
final class TableOptions {
    /** The options whose one value may follow without an equals sign. */
    private static final Set<String> IGNORED = Set.of(
            "ALGORITHM",
            "AUTOEXTEND_SIZE",
            "AUTO_INCREMENT",
            "AVG_ROW_LENGTH",
            "CHECKSUM",
            "COMMENT",
            "COMPRESSION",
            "CONNECTION",
            "DELAY_KEY_WRITE",
            "ENCRYPTION",
            "ENGINE_ATTRIBUTE",
            "INSERT_METHOD",
            "KEY_BLOCK_SIZE",
            "LOCK",
            "MAX_ROWS",
            "MIN_ROWS",
            "PACK_KEYS",
            "PAGE_CHECKSUM",
            "PASSWORD",
            "ROW_FORMAT",
            "SECONDARY_ENGINE",
            "SECONDARY_ENGINE_ATTRIBUTE",
            "STATS_AUTO_RECALC",
            "STATS_PERSISTENT",
            "STATS_SAMPLE_PAGES",
            "STORAGE",
            "TABLESPACE",
            "TABLE_CHECKSUM",
            "TRANSACTIONAL",
            "UNION");

    private TableOptions() {}

    /** Takes one table option if one comes next. */
    static boolean accept(Tokens tokens, Clauses clauses) {
        if (acceptCharset(tokens, clauses)) {
            return true;
        }
        if (tokens.accept("ENGINE") || tokens.accept("STORAGE", "ENGINE")) {
            tokens.accept("=");
            clauses.engine = engineName(tokens.settingName());
        } else if (tokens.accept("WITH", "SYSTEM", "VERSIONING")) {
            clauses.systemVersioned = true;
        } else if (tokens.accept("SEQUENCE")) {
            tokens.accept("=");
            clauses.sequence = tokens.next().text().equals("1");
        } else if (tokens.accept("DATA", "DIRECTORY") || tokens.accept("INDEX", "DIRECTORY")) {
            skipValue(tokens);
        } else if (tokens.atAny(IGNORED)
                || (tokens.peek().isName() && tokens.peek(1).is("="))) {
            tokens.next();
            skipValue(tokens);
        } else {
            return tokens.accept("START", "TRANSACTION");
        }
        return true;
    }

    /** Takes a default charset or collation if one comes next. */
    static boolean acceptCharset(Tokens tokens, Clauses clauses) {
        if (tokens.at("DEFAULT")
                && Set.of("CHARSET", "CHARACTER", "CHAR", "COLLATE")
                        .contains(tokens.peek(1).keyword())) {
            tokens.next();
        }
        if (acceptCharsetKeyword(tokens)) {
            tokens.accept("=");
            clauses.defaultCharset = charsetName(tokens);
            return true;
        }
        if (!tokens.accept("COLLATE")) {
            return false;
        }
        tokens.accept("=");
        String charset = MysqlCharsets.ofCollation(tokens.settingName());
        if (charset != null) {
            clauses.defaultCharset = charset;
        }
        return true;
    }

    static boolean acceptCharsetKeyword(Tokens tokens) {
        return tokens.accept("CHARSET") || tokens.accept("CHARACTER", "SET") || tokens.accept("CHAR", "SET");
    }

    /** A known charset, or {@link Clauses#DATABASE_CHARSET}. */
    static String charsetName(Tokens tokens) {
        String name = MysqlCharsets.normalize(tokens.settingName());
        if (!name.equals(Clauses.DATABASE_CHARSET) && !MysqlCharsets.isKnown(name)) {
            throw new DdlException("it names an unknown charset");
        }
        return name;
    }

    private static void skipValue(Tokens tokens) {
        tokens.accept("=");
        tokens.skip();
    }

    private static String engineName(String name) {
        return switch (name) {
            case "heap" -> "memory";
            case "innobase" -> "innodb";
            case "merge" -> "mrg_myisam";
            case "maria" -> "aria";
            case "ndb" -> "ndbcluster";
            default -> name;
        };
    }
}
