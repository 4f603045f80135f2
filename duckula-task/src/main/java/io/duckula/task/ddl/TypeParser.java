package io.duckula.task.ddl;

import io.duckula.task.value.SqlNames;
import java.util.Locale;
import java.util.Set;

/** Reads a column's data type, under all the names that the servers accept for it. */
record TypeParser(Tokens tokens, DdlSession session, ColumnDefinition column) {
    private static final Set<String> OWN_NAMES = Set.of(
            "tinyint",
            "smallint",
            "mediumint",
            "int",
            "bigint",
            "decimal",
            "float",
            "double",
            "bit",
            "year",
            "date",
            "time",
            "datetime",
            "timestamp",
            "char",
            "varchar",
            "binary",
            "varbinary",
            "tinytext",
            "text",
            "mediumtext",
            "longtext",
            "tinyblob",
            "blob",
            "mediumblob",
            "longblob",
            "enum",
            "set",
            "json",
            "vector",
            "geometry",
            "point",
            "linestring",
            "polygon",
            "multipoint",
            "multilinestring",
            "multipolygon",
            "geomcollection",
            "uuid",
            "inet4",
            "inet6");

    static void parse(Tokens tokens, ColumnDefinition column) {
        new TypeParser(tokens, tokens.session(), column).parse();
    }

    private void parse() {
        boolean oracle = session.mariaDb() && session.has(SqlMode.ORACLE);
        boolean maxDb = session.has(SqlMode.MAXDB);
        String word = tokens.name().toLowerCase(Locale.ROOT);
        if (tokens.accept(".")) {
            oracle = word.equals("oracle_schema");
            maxDb = word.equals("maxdb_schema");
            word = tokens.name().toLowerCase(Locale.ROOT);
        }
        if (oracle) {
            word = oracleName(word);
        }
        column.type = maxDb && word.equals("timestamp") ? "datetime" : canonicalName(word);
        if (!OWN_NAMES.contains(column.type)) {
            throw new DdlException("the type of column " + SqlNames.quote(column.name) + " is not known");
        }
        if (tokens.accept("(")) {
            arguments();
            tokens.expect(")");
        }
    }

    private String oracleName(String word) {
        return switch (word) {
            case "date" -> "datetime";
            case "blob" -> tokens.at("(") ? word : "longblob";
            default -> word;
        };
    }

    private String canonicalName(String word) {
        return switch (word) {
            case "int1", "bool", "boolean" -> "tinyint";
            case "int2" -> "smallint";
            case "int3", "middleint" -> "mediumint";
            case "int4", "integer" -> "int";
            case "int8" -> "bigint";
            case "serial" -> serial();
            case "dec", "numeric", "fixed" -> "decimal";
            case "number" -> tokens.at("(") ? "decimal" : "double";
            case "float4" -> "float";
            case "real" -> session.has(SqlMode.REAL_AS_FLOAT) ? "float" : "double";
            case "double", "float8" -> {
                tokens.accept("PRECISION");
                yield "double";
            }
            case "sql_tsi_year" -> "year";
            case "char", "character" -> varying();
            case "varcharacter", "varchar2" -> "varchar";
            case "national", "nchar", "nvarchar" -> national(word);
            case "long" -> longType();
            case "raw" -> "varbinary";
            case "clob" -> "longtext";
            case "json" -> session.mariaDb() ? jsonAlias() : word;
            case "geometrycollection" -> "geomcollection";
            default -> word;
        };
    }

    private String serial() {
        column.unsigned = true;
        column.nullable = false;
        column.autoIncrement = true;
        column.unique = true;
        return "bigint";
    }

    private String varying() {
        return tokens.acceptAny("VARYING", "VARCHAR", "VARCHARACTER") ? "varchar" : "char";
    }

    private String national(String word) {
        column.charset = "utf8mb3";
        tokens.acceptAny("CHAR", "CHARACTER");
        return word.equals("nvarchar") ? "varchar" : varying();
    }

    private String longType() {
        if (tokens.accept("VARBINARY")) {
            return "mediumblob";
        }
        if (!tokens.accept("CHAR", "VARYING") && !tokens.accept("CHARACTER", "VARYING")) {
            tokens.acceptAny("VARCHAR", "VARCHARACTER");
        }
        return "mediumtext";
    }

    private String jsonAlias() {
        column.charset = "utf8mb4";
        return "longtext";
    }

    private void arguments() {
        if (column.type.equals("enum") || column.type.equals("set")) {
            do {
                if (tokens.peek().kind() != Token.Kind.STRING && tokens.peek().kind() != Token.Kind.BINARY) {
                    throw tokens.unexpected();
                }
                column.labels.add(tokens.next());
            } while (tokens.accept(","));
            return;
        }
        column.length = Math.min(tokens.number(), ColumnTypes.LONGEST_BLOB);
        if (tokens.accept(",")) {
            column.scale = (int) Math.min(tokens.number(), Byte.MAX_VALUE);
        } else if (column.type.equals("float")) {
            // A single argument counts bits of precision, and only picks between the two types.
            column.type = column.length > 24 ? "double" : "float";
            column.length = -1;
        }
    }
}
