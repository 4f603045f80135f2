package io.duckula.task.ddl;

import io.duckula.task.schema.TableSchema;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Random keys, options and ALTER TABLE clauses for a table with these columns. */
record RandomClauses(Dialect dialect, Dice dice, List<String> columnNames, Supplier<String> otherTable) {
    String key() {
        String parts = dice.shuffled(columnNames).stream()
                .limit(1 + dice.below(2))
                .map(name -> dialect.name(name) + dice.maybe(8, "(3)") + dice.maybe(8, " DESC"))
                .collect(Collectors.joining(", ", "(", ")"));
        String name = dice.maybe(2, indexName() + " ");
        return switch (dice.below(12)) {
            case 0, 1 -> dice.maybe(3, "CONSTRAINT " + name) + "PRIMARY KEY " + parts;
            case 2, 3, 4, 5 ->
                dice.maybe(4, "CONSTRAINT " + indexName() + " ")
                        + dice.pick("UNIQUE ", "UNIQUE KEY ", "UNIQUE INDEX ")
                        + name
                        + dice.maybe(8, dice.pick("USING BTREE ", "USING HASH "))
                        + parts;
            case 6, 7 -> dice.pick("KEY ", "INDEX ") + name + parts + dice.maybe(5, " COMMENT 'UNIQUE (x)'");
            case 8 -> dice.maybe(2, "CONSTRAINT k" + dice.below(1000) + " ") + "CHECK (1 > 0--1)";
            case 9 ->
                dialect.onlyMysqlSince(80013)
                        ? dice.maybe(2, "UNIQUE ") + "KEY " + name + "((" + column() + " IS NULL))"
                        : "KEY " + parts;
            default ->
                dice.maybe(2, "CONSTRAINT f" + dice.below(1000) + " ") + "FOREIGN KEY "
                        + dice.maybe(4, indexName() + " ") + "(" + column() + ")" + references();
        };
    }

    String references() {
        return " REFERENCES parent (id)"
                + dice.pick("", " ON DELETE CASCADE", " ON UPDATE SET NULL", " ON DELETE NO ACTION ON UPDATE RESTRICT");
    }

    String option() {
        RandomColumns columns = new RandomColumns(dialect, dice);
        return switch (dice.below(6)) {
            case 0, 1 -> dice.maybe(2, "DEFAULT ") + dice.pick("CHARSET ", "CHARACTER SET = ") + columns.charset();
            case 2 -> dice.maybe(2, "DEFAULT ") + "COLLATE " + dice.maybe(2, "= ") + columns.collation();
            case 3 -> dialect.versioned("ENGINE " + dice.pick("= InnoDB", "innodb", "'InnoDB'", "= MyISAM", "HEAP"));
            default ->
                dice.pick(
                        "COMMENT 'ADD z INT'",
                        "AUTO_INCREMENT = 5",
                        "ROW_FORMAT DYNAMIC",
                        "STATS_PERSISTENT = DEFAULT",
                        "MAX_ROWS 100 MIN_ROWS = 1");
        };
    }

    String alteration(TableSchema table) {
        RandomColumns columns = new RandomColumns(dialect, dice);
        String word = dice.maybe(2, "COLUMN ");
        String ifExists = dialect.mariaDbMaybe(5, "IF EXISTS ");
        String target = ifExists.isEmpty() || dice.oneIn(2) ? column() : dialect.name(columns.newName());
        return switch (dice.below(20)) {
            case 0, 1, 2 ->
                "ADD " + word + dialect.mariaDbMaybe(5, "IF NOT EXISTS ") + dialect.name(columns.newName()) + " "
                        + columns.definition() + position();
            case 3 ->
                "ADD " + word + "(" + dialect.name(columns.newName()) + " " + columns.definition() + ", "
                        + dialect.name(columns.newName()) + " INT)";
            case 4, 5 -> "DROP " + word + ifExists + target;
            case 6, 7 -> "MODIFY " + word + ifExists + target + " " + columns.definition() + position();
            case 8 ->
                "CHANGE " + word + ifExists + target + " " + dialect.name(columns.newName()) + " "
                        + columns.definition() + position();
            case 9 -> swap(columns);
            case 10 -> "RENAME COLUMN " + ifExists + exactColumn() + " TO " + dialect.name(columns.newName());
            case 11, 12, 13 -> "ADD " + key();
            case 14, 15 -> keyRemoval(table, ifExists);
            case 16 -> option();
            case 17 ->
                dice.oneIn(2)
                        ? "CONVERT TO CHARACTER SET " + dice.pick(columns.charset(), columns.charset(), "DEFAULT")
                        : option();
            case 18 ->
                dice.oneIn(2)
                        ? "RENAME " + dice.pick("", "TO ", "AS ") + otherTable.get()
                        : "DROP " + target + ", ADD " + target + " " + columns.definition();
            default ->
                dice.pick(
                        "FORCE",
                        "ALGORITHM = COPY",
                        "LOCK = DEFAULT",
                        "DISABLE KEYS",
                        "ALTER " + word + column() + " DROP DEFAULT",
                        "ALTER " + column() + " SET DEFAULT 1",
                        "ALTER " + word + column() + dice.pick(" SET VISIBLE", " SET INVISIBLE"));
        };
    }

    private String swap(RandomColumns columns) {
        String one = exactColumn();
        String other = exactColumn();
        return dice.oneIn(2)
                ? "CHANGE " + one + " " + other + " " + columns.definition() + position() + ", CHANGE " + other + " "
                        + one + " " + columns.definition()
                : "RENAME COLUMN " + one + " TO " + other + ", RENAME COLUMN " + other + " TO " + one;
    }

    private String keyRemoval(TableSchema table, String ifExists) {
        if (!table.foreignKeys().isEmpty() && dice.oneIn(2)) {
            // MariaDB sometimes logs DROP CONSTRAINT and keeps the foreign key.
            return (dialect.mariaDb() || dice.oneIn(2) ? "DROP FOREIGN KEY " : "DROP CONSTRAINT ")
                    + dialect.name(dice.pick(table.foreignKeys()).name());
        }
        String index = table.indexes().isEmpty()
                ? indexName()
                : dialect.name(dice.pick(table.indexes()).name());
        return dice.pick(
                "DROP PRIMARY KEY",
                "DROP INDEX " + ifExists + index,
                "DROP KEY " + index,
                "DROP CONSTRAINT " + index,
                "RENAME INDEX " + index + " TO " + indexName());
    }

    private String position() {
        return dice.pick("", "", " FIRST", " AFTER " + column());
    }

    /** Undoing RENAME COLUMN gives a column the name that the statement spells. */
    private String exactColumn() {
        return dialect.name(dice.pick(columnNames));
    }

    String indexName() {
        return dice.oneIn(4) ? column() : "i" + dice.below(12);
    }

    /** Names of columns are compared without regard to case. */
    String column() {
        String name = dice.pick(columnNames);
        return dialect.name(name.matches("c[0-9]+") && dice.oneIn(8) ? name.toUpperCase(Locale.ROOT) : name);
    }
}
