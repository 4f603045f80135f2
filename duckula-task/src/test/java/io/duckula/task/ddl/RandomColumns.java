package io.duckula.task.ddl;

import java.util.List;
import java.util.stream.Collectors;

/** Random column definitions, in all the spellings that a server takes. */
record RandomColumns(Dialect dialect, Dice dice) {
    String newName() {
        return dice.oneIn(6)
                ? dice.pick("key", "a b", "1st", "x.y", "q\"`q", "first", "primary", dialect.foreignWord())
                : "c" + dice.below(40);
    }

    String charset() {
        return dice.pick("latin1", "utf8mb4", "utf8mb4", "utf8", "gbk", "ascii", "utf16", "cp1251", "LATIN1", "binary");
    }

    String collation() {
        return dice.pick("latin1_bin", "utf8mb4_bin", "utf8_general_ci", "gbk_bin", "'utf8mb4_unicode_ci'");
    }

    /** What follows a column's name. */
    String definition() {
        if (dice.oneIn(25)) {
            return dice.pick("INT", "BIGINT", "VARCHAR(9)") + dice.maybe(2, " GENERATED ALWAYS") + " AS (1 + (2))"
                    + dice.pick("", " VIRTUAL", " STORED");
        }
        if (dice.oneIn(40)) {
            return dice.pick(
                    "SERIAL", "INT SERIAL DEFAULT VALUE", "INT AUTO_INCREMENT UNIQUE", "INT AUTO_INCREMENT KEY");
        }
        String type = switch (dice.below(10)) {
            case 0, 1, 2, 3 -> number();
            case 4, 5, 6 -> text();
            case 7 -> labelled();
            case 8 -> temporal();
            default -> other();
        };
        return type + String.join("", dice.shuffled(attributes()));
    }

    private List<String> attributes() {
        return List.of(
                dice.pick("", "", " NULL", " NOT NULL", " " + dialect.versioned("NOT NULL")),
                dice.maybe(14, dice.pick(" UNIQUE", " UNIQUE KEY")),
                dice.maybe(40, dice.pick(" PRIMARY KEY", " KEY")),
                dice.maybe(
                        8,
                        " COMMENT " + dialect.string("a, b) NOT NULL '" + dialect.foreignWord() + dice.maybe(2, "\\"))),
                dialect.since(80023, 100300) ? dice.maybe(30, " INVISIBLE") : "",
                dialect.mariaDb() ? "" : dice.maybe(30, dice.pick(" COLUMN_FORMAT FIXED", " STORAGE DISK")));
    }

    private String number() {
        String type = dice.oneIn(3)
                ? dice.pick(
                        "DECIMAL",
                        "DEC(7)",
                        "NUMERIC(12,3)",
                        "FIXED(65,30)",
                        "DECIMAL(0)",
                        "FLOAT",
                        "FLOAT(24)",
                        "FLOAT(25)",
                        "FLOAT(9,2)",
                        "FLOAT4",
                        "FLOAT8",
                        "REAL",
                        "REAL(8,3)",
                        "DOUBLE",
                        "DOUBLE PRECISION(16,4)")
                : dice.pick(
                        "INT",
                        "int",
                        "INTEGER(5)",
                        "TINYINT",
                        "SMALLINT",
                        "MEDIUMINT",
                        "BIGINT(20)",
                        "INT1",
                        "INT2",
                        "INT3",
                        "INT4",
                        "INT8",
                        "MIDDLEINT");
        return type
                + dice.pick("", "", "", " SIGNED", " ZEROFILL", " " + dialect.versioned("UNSIGNED"))
                + dice.maybe(
                        4, " DEFAULT " + dice.pick("0", "+1", "1.0", "1e0", "'7'", ".0", "TRUE", "0x01", "b'1'", "-0"));
    }

    private String text() {
        if (dice.oneIn(8)) {
            return dice.pick(
                    "NCHAR",
                    "NATIONAL CHAR(4)",
                    "NVARCHAR(12)",
                    "NATIONAL VARCHAR(5)",
                    "NCHAR VARYING(6)",
                    "NCHAR VARCHAR(6)",
                    "NATIONAL CHARACTER VARYING(7)");
        }
        if (dice.oneIn(3)) {
            return dice.pick(
                            "TEXT",
                            "TINYTEXT",
                            "MEDIUMTEXT",
                            "LONGTEXT",
                            "TEXT(60)",
                            "TEXT(100)",
                            "TEXT(20000)",
                            "TEXT(0)",
                            "LONG",
                            "LONG VARCHAR",
                            "VARCHAR(70000)")
                    + charsetClause();
        }
        return dice.pick(
                        "CHAR",
                        "CHAR(8)",
                        "CHARACTER(30)",
                        "VARCHAR(3)",
                        "VARCHAR(20)",
                        "varchar(60)",
                        "CHAR VARYING(9)",
                        "VARCHAR(900)")
                + charsetClause()
                + dice.maybe(5, " DEFAULT " + dice.pick("''", "'a'", "_latin1'b'", "N'c'", "'' 'd'"));
    }

    private String charsetClause() {
        return switch (dice.below(9)) {
            case 0, 1 -> " " + dialect.versioned(dice.pick("CHARACTER SET ", "CHARSET ", "CHAR SET ") + charset());
            case 2 -> " COLLATE " + collation();
            case 3 -> dice.pick(" BINARY", " ASCII", " UNICODE", " BYTE", " ASCII BINARY", " BINARY CHARSET latin1");
            default -> "";
        };
    }

    private String labelled() {
        List<String> labels = dice.shuffled(List.of(
                "a",
                "B",
                "it's",
                "x)",
                "back\\slash",
                "padded  ",
                "1",
                "line\nbreak",
                "NULL",
                "why?",
                dialect.foreignWord()));
        String list = labels.stream()
                .limit(1 + dice.below(5))
                .map(dialect::string)
                .collect(Collectors.joining("," + dialect.gap()));
        String charset = dice.pick("", "", " CHARSET utf8mb4", " CHARSET latin1", " COLLATE gbk_bin");
        return dice.pick("ENUM(", "SET(") + list
                + (charset.isEmpty() ? "" : dice.maybe(3, dice.pick(", X'6869'", ", 0x7a", ", b'1111001'"))) + ")"
                + charset;
    }

    private String temporal() {
        return dice.pick(
                "DATE",
                "TIME",
                "TIME(3)",
                "DATETIME",
                "DATETIME(6)",
                "YEAR",
                "YEAR(4)",
                "TIMESTAMP",
                "TIMESTAMP(2)",
                "DATE DEFAULT DATE '2020-01-02'",
                "TIMESTAMP DEFAULT CURRENT_TIMESTAMP",
                "DATETIME(3) DEFAULT NOW(3) ON UPDATE CURRENT_TIMESTAMP(3)");
    }

    private String other() {
        if (dialect.mariaDb() && dice.oneIn(4)) {
            return dialect.sqlMode().contains("ORACLE")
                    ? dice.pick("VARCHAR2(10)", "NUMBER", "NUMBER(9,2)", "RAW(8)", "CLOB", "mariadb_schema.date")
                    : dice.pick("UUID", "INET6", "INET4", "TEXT COMPRESSED", "VARCHAR(50) COMPRESSED=zlib");
        }
        if (dialect.since(90000, 110700) && dice.oneIn(8)) {
            return dice.pick("VECTOR(3)", "VECTOR");
        }
        return dice.pick(
                "BOOL",
                "BOOLEAN",
                "BIT",
                "BIT(12)",
                "BINARY",
                "BINARY(16)",
                "VARBINARY(40)",
                "BLOB",
                "TINYBLOB",
                "BLOB(300)",
                "BLOB(70000)",
                "LONGBLOB",
                "LONG VARBINARY",
                "JSON",
                "POINT",
                "GEOMETRY",
                "GEOMETRYCOLLECTION");
    }
}
