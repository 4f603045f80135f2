package io.duckula.task.ddl;

import io.duckula.task.value.SqlNames;
import java.nio.charset.Charset;

/** How one random statement is spelt: for which server, under which sql_mode and in which charset. */
record Dialect(Dice dice, int version, boolean mariaDb, String sqlMode, String charset) {
    boolean since(int mysqlVersion, int mariaDbVersion) {
        return version >= (mariaDb ? mariaDbVersion : mysqlVersion);
    }

    boolean onlyMysqlSince(int mysqlVersion) {
        return !mariaDb && version >= mysqlVersion;
    }

    /** Sometimes the text, on MariaDB alone. */
    String mariaDbMaybe(int chances, String text) {
        return mariaDb ? dice.maybe(chances, text) : "";
    }

    Charset javaCharset() {
        return Charset.forName(
                switch (charset) {
                    case "latin1" -> "windows-1252";
                    case "gbk" -> "GBK";
                    case "sjis" -> "Shift_JIS";
                    default -> "UTF-8";
                });
    }

    /** Text that the charset can hold, with second bytes that look like a backslash or a backtick where it has them. */
    String foreignWord() {
        return switch (charset) {
            case "latin1" -> dice.pick("größe", "café");
            case "gbk" -> dice.pick("昞", "數據", "乣");
            case "sjis" -> dice.pick("表", "ソ", "チ");
            default -> dice.pick("订单", "größe", "яма");
        };
    }

    String name(String name) {
        if (name.matches("[a-z][0-9]+|[0-9]+st") && dice.oneIn(2)) {
            return name;
        }
        return sqlMode.contains("ANSI") && dice.oneIn(2)
                ? '"' + name.replace("\"", "\"\"") + '"'
                : SqlNames.quote(name);
    }

    String string(String text) {
        if (sqlMode.contains("NO_BACKSLASH_ESCAPES")) {
            return "'" + text.replace("'", "''") + "'";
        }
        return "'"
                + text.replace("\\", "\\\\")
                        .replace("'", dice.pick("''", "\\'"))
                        .replace("\n", "\\n") + "'";
    }

    /** A blank, or a comment that counts as one. */
    String gap() {
        return dice.oneIn(6)
                ? dice.pick("/**/", " /* a, (b */ ", " -- it's\n", " # \"\n", "\t\r\n", " /*!99999 , DROP x */ ")
                : " ";
    }

    /** The words, sometimes inside a versioned comment that the server runs. */
    String versioned(String words) {
        return dice.oneIn(8) && !words.contains("*/")
                ? dice.pick("/*!50100 ", "/*! ", mariaDb ? "/*M!100100 " : "/*!50700 ") + words + " */"
                : words;
    }
}
