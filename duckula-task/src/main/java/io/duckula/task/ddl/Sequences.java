package io.duckula.task.ddl;

import java.util.List;

/** MariaDB's sequences, which are tables with fixed columns. */
final class Sequences {
    private Sequences() {}

    /** Reads the options of CREATE SEQUENCE, and adds the columns of the table behind it. */
    static void parse(Tokens tokens, Clauses clauses) {
        ColumnDefinition value = new ColumnDefinition("value");
        value.type = "bigint";
        while (!tokens.atEnd()) {
            if (tokens.accept("AS")) {
                TypeParser.parse(tokens, value);
                value.unsigned = tokens.accept("UNSIGNED");
            } else if (!TableOptions.accept(tokens, clauses)) {
                tokens.next();
            }
        }
        clauses.sequence = true;
        for (String name : List.of("next_not_cached_value", "minimum_value", "maximum_value", "start_value")) {
            add(clauses, name, value.type, value.unsigned);
        }
        add(clauses, "increment", "bigint", false);
        add(clauses, "cache_size", "bigint", true);
        add(clauses, "cycle_option", "tinyint", true);
        add(clauses, "cycle_count", "bigint", false);
    }

    private static void add(Clauses clauses, String name, String type, boolean unsigned) {
        ColumnDefinition column = new ColumnDefinition(name);
        column.type = type;
        column.unsigned = unsigned;
        column.nullable = false;
        clauses.columns.add(new Clauses.ColumnClause(column, null, null, false));
    }
}
