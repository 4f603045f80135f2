package io.duckula.task.ddl;

import io.duckula.common.source.catalog.TableName;
import io.duckula.task.schema.IndexSchema;
import java.util.Set;

/** Reads the clauses of ALTER TABLE. */
record AlterParser(Tokens tokens, Clauses clauses) {
    private static final Set<String> PARTITION_UPKEEP =
            Set.of("ADD", "COALESCE", "ANALYZE", "CHECK", "OPTIMIZE", "REBUILD", "REPAIR", "UPGRADE");

    private static final Set<String> WITHOUT_REDEFINITION =
            Set.of("DISABLE", "ENABLE", "TRUNCATE", "EXCHANGE", "DISCARD", "IMPORT", "ANALYZE", "CHECK");

    /** Reads from after the table's name to the end. */
    void parse() {
        tokens.skipLockWait();
        boolean altered = false;
        while (!tokens.atEnd()) {
            if (tokens.accept(",")) {
                continue;
            }
            if (tokens.accept("RENAME")) {
                clauses.redefines |= rename();
            } else {
                boolean manner = tokens.at("ALGORITHM") || tokens.at("LOCK");
                altered |= !manner;
                clauses.redefines |= !manner && !tokens.atAny(WITHOUT_REDEFINITION);
                clause();
            }
        }
        clauses.onlyRenames = !altered && !clauses.redefines && clauses.newName != null;
    }

    private void clause() {
        if (partitionClause()) {
            while (!tokens.atEnd()) {
                tokens.skip();
            }
        } else if (tokens.accept("ADD")) {
            add();
        } else if (tokens.accept("DROP")) {
            drop();
        } else if (tokens.at("CHANGE") || tokens.at("MODIFY")) {
            redefine(tokens.next().is("CHANGE"));
        } else if (tokens.accept("CONVERT", "TO")) {
            convert();
        } else if (tokens.accept("ORDER", "BY")) {
            do {
                tokens.skipToItemEnd();
            } while (tokens.accept(","));
        } else if (tokens.accept("ALTER")) {
            alterInPlace();
        } else if (!TableOptions.accept(tokens, clauses) && !harmlessClause()) {
            throw tokens.unexpected();
        }
    }

    /** Defaults, enforcement and visibility do not change how rows are logged, but the last can pin a column first. */
    private void alterInPlace() {
        tokens.accept("COLUMN");
        boolean generatedKey = tokens.next().text().equalsIgnoreCase(IndexSchema.GENERATED_KEY_COLUMN);
        if (generatedKey && (tokens.at("SET", "VISIBLE") || tokens.at("SET", "INVISIBLE"))) {
            clauses.generatedKeyInvisible = tokens.at("SET", "INVISIBLE");
        }
        while (!tokens.atItemEnd() && !tokens.at("PARTITION", "BY")) {
            tokens.skip();
        }
    }

    private boolean harmlessClause() {
        return tokens.acceptAny("FORCE", "SECONDARY_LOAD", "SECONDARY_UNLOAD")
                || tokens.accept("DISABLE", "KEYS")
                || tokens.accept("ENABLE", "KEYS")
                || tokens.accept("WITH", "VALIDATION")
                || tokens.accept("WITHOUT", "VALIDATION");
    }

    private void add() {
        if (tokens.accept("SYSTEM", "VERSIONING")) {
            clauses.systemVersioned = true;
            return;
        }
        if (KeyParser.isNext(tokens)) {
            new KeyParser(tokens, clauses).parse();
            return;
        }
        tokens.accept("COLUMN");
        boolean ifNotExists = tokens.ifNotExists();
        if (tokens.at("(")) {
            elements(tokens, clauses, ifNotExists);
        } else {
            ColumnParser.parse(tokens, clauses, tokens.columnName(), null, ifNotExists);
        }
    }

    /** Reads a bracketed list of columns and keys, as in CREATE TABLE. */
    static void elements(Tokens tokens, Clauses clauses, boolean ifNotExists) {
        tokens.expect("(");
        do {
            if (KeyParser.isNext(tokens)) {
                new KeyParser(tokens, clauses).parse();
            } else {
                ColumnParser.parse(tokens, clauses, tokens.columnName(), null, ifNotExists);
            }
        } while (tokens.accept(","));
        tokens.expect(")");
    }

    private void drop() {
        if (tokens.accept("PRIMARY", "KEY")) {
            clauses.droppedIndexes.add(new Clauses.Drop(IndexSchema.PRIMARY_NAME, false));
        } else if (tokens.acceptAny("INDEX", "KEY")) {
            clauses.droppedIndexes.add(dropped());
        } else if (tokens.accept("FOREIGN", "KEY")) {
            clauses.droppedForeignKeys.add(dropped().name());
        } else if (tokens.accept("CONSTRAINT")) {
            clauses.droppedConstraints.add(dropped().name());
        } else if (tokens.accept("SYSTEM", "VERSIONING")) {
            clauses.systemVersioned = false;
        } else if (tokens.at("CHECK") || tokens.at("PERIOD", "FOR") || tokens.at("PERIOD", "IF")) {
            tokens.skipToItemEnd();
        } else {
            tokens.accept("COLUMN");
            clauses.droppedColumns.add(dropped());
            tokens.acceptAny("RESTRICT", "CASCADE");
        }
    }

    private Clauses.Drop dropped() {
        boolean ifExists = tokens.ifExists();
        return new Clauses.Drop(tokens.columnName(), ifExists);
    }

    private void redefine(boolean renames) {
        tokens.accept("COLUMN");
        boolean ifExists = tokens.ifExists();
        String oldName = tokens.columnName();
        ColumnParser.parse(tokens, clauses, renames ? tokens.columnName() : oldName, oldName, ifExists);
    }

    /** Returns false if it is the table itself that is renamed. */
    private boolean rename() {
        boolean column = tokens.accept("COLUMN");
        if (!column && !tokens.acceptAny("INDEX", "KEY")) {
            tokens.acceptAny("TO", "AS", "=");
            clauses.newName = tokens.tableName();
            return false;
        }
        boolean ifExists = tokens.ifExists();
        String from = tokens.name();
        tokens.expect("TO");
        (column ? clauses.renamedColumns : clauses.renamedIndexes)
                .add(new Clauses.Rename(from, tokens.name(), ifExists));
        return true;
    }

    private void convert() {
        if (!TableOptions.acceptCharsetKeyword(tokens)) {
            throw tokens.unexpected();
        }
        clauses.convertTo = TableOptions.charsetName(tokens);
        if (tokens.accept("COLLATE")) {
            tokens.settingName();
        }
    }

    /** Reads the start of a clause about partitions or the tablespace, which is always the last. */
    private boolean partitionClause() {
        if (tokens.accept("DROP", "PARTITION") || tokens.accept("TRUNCATE", "PARTITION")) {
            clauses.rowMove = new RowMove("lost the rows of a dropped or truncated partition");
        } else if (tokens.acceptAny("DISCARD", "IMPORT")) {
            clauses.rowMove = new RowMove(
                    "had the tablespace of the table or of a partition discarded or imported, and its rows with it");
        } else if (tokens.accept("EXCHANGE", "PARTITION")) {
            tokens.name();
            tokens.expect("WITH", "TABLE");
            move("exchanged the rows of a partition with ", RowMove.Role.EXCHANGED);
        } else if (tokens.accept("CONVERT", "PARTITION")) {
            tokens.name();
            tokens.expect("TO", "TABLE");
            move("lost the rows of a partition to ", RowMove.Role.CREATED);
        } else if (tokens.accept("CONVERT", "TABLE")) {
            move("gained a partition with the rows of ", RowMove.Role.ABSORBED);
        } else if (tokens.accept("REORGANIZE", "PARTITION")) {
            reorganize();
        } else {
            return tokens.at("PARTITION", "BY")
                    || tokens.at("REMOVE", "PARTITIONING")
                    || (tokens.atAny(PARTITION_UPKEEP) && (tokens.peek(1).is("PARTITION") || tokens.at("UPGRADE")));
        }
        return true;
    }

    private void move(String what, RowMove.Role role) {
        TableName other = tokens.tableName();
        clauses.rowMove = new RowMove(what + other, role, other);
    }

    /** Ranges must cover what they covered before, but the server silently deletes rows that the new lists leave out. */
    private void reorganize() {
        while (!tokens.atEnd()) {
            if (tokens.accept("VALUES", "IN")) {
                clauses.rowMove = new RowMove(
                        "had a list partition reorganized, which deletes any row that fits no new partition");
            } else {
                tokens.next();
            }
        }
    }
}
