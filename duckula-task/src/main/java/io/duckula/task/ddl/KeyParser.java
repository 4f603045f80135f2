package io.duckula.task.ddl;

import io.duckula.common.source.catalog.TableName;
import io.duckula.task.schema.ForeignKey;
import io.duckula.task.schema.IndexSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Reads indexes and constraints. */
final class KeyParser {
    private static final Set<String> CONSTRAINT_KINDS = Set.of("PRIMARY", "UNIQUE", "FOREIGN", "CHECK");
    private static final Set<String> STARTS =
            Set.of("CONSTRAINT", "PRIMARY", "UNIQUE", "FOREIGN", "CHECK", "INDEX", "KEY", "FULLTEXT", "SPATIAL");

    private final Tokens tokens;
    private final Clauses clauses;
    private boolean hash;

    KeyParser(Tokens tokens, Clauses clauses) {
        this.tokens = tokens;
        this.clauses = clauses;
    }

    /** Whether what comes next in a table's definition is not a column. */
    static boolean isNext(Tokens tokens) {
        boolean vector = tokens.session().mariaDb()
                && tokens.at("VECTOR")
                && tokens.session().serverVersion() >= 110700;
        return vector || tokens.atAny(STARTS) || tokens.at("PERIOD", "FOR") || tokens.at("PERIOD", "IF");
    }

    /** Reads one index or constraint of CREATE TABLE or ALTER TABLE ... ADD. */
    void parse() {
        String constraint = "";
        if (tokens.accept("CONSTRAINT")) {
            tokens.ifNotExists();
            constraint = tokens.atAny(CONSTRAINT_KINDS) ? "" : tokens.name();
        }
        if (tokens.accept("PERIOD")) {
            period();
        } else if (tokens.accept("CHECK")) {
            skipOptions();
        } else if (tokens.accept("FOREIGN", "KEY")) {
            boolean ifNotExists = tokens.ifNotExists();
            String indexName = tokens.at("(") ? "" : tokens.name();
            List<IndexSchema.Part> parts = parts();
            String preferred = constraint.isEmpty() ? indexName : constraint;
            // Since 8.0.16 MySQL no longer names a constraint after its index.
            String name = tokens.session().isAtLeast(80016, Integer.MAX_VALUE) ? constraint : preferred;
            addForeignKey(clauses, new ForeignKey(name, references(tokens)), preferred, parts, ifNotExists);
        } else {
            IndexSchema.Kind kind = kind();
            tokens.acceptAny("INDEX", "KEY");
            boolean ifNotExists = tokens.ifNotExists();
            String name = tokens.at("(") || tokens.at("USING") ? constraint : tokens.columnName();
            algorithm();
            finish(name, kind, ifNotExists);
        }
    }

    /** Reads CREATE INDEX from the word after CREATE, and returns the table. */
    TableName parseCreateIndex(boolean orReplace) {
        IndexSchema.Kind kind = kind();
        tokens.expect("INDEX");
        boolean ifNotExists = tokens.ifNotExists();
        String name = tokens.name();
        algorithm();
        tokens.expect("ON");
        TableName table = tokens.tableName();
        if (orReplace) {
            clauses.droppedIndexes.add(new Clauses.Drop(name, true));
        }
        finish(name, kind, ifNotExists);
        return table;
    }

    /** Reads a REFERENCES clause, and returns whether it cascades. */
    static boolean references(Tokens tokens) {
        tokens.expect("REFERENCES");
        tokens.columnName();
        if (tokens.at("(")) {
            tokens.skip();
        }
        if (tokens.accept("MATCH")) {
            tokens.next();
        }
        boolean cascades = false;
        while (tokens.accept("ON", "DELETE") || tokens.accept("ON", "UPDATE")) {
            if (tokens.accept("CASCADE") || tokens.accept("SET", "NULL")) {
                cascades = true;
            } else if (!tokens.accept("NO", "ACTION") && !tokens.accept("SET", "DEFAULT")) {
                tokens.expect("RESTRICT");
            }
        }
        return cascades;
    }

    /** Adds a foreign key with the index that the server makes for it. */
    static void addForeignKey(
            Clauses clauses, ForeignKey key, String indexName, List<IndexSchema.Part> parts, boolean ifNotExists) {
        clauses.foreignKeys.add(new Clauses.ForeignKeyClause(key, ifNotExists));
        clauses.indexes.add(
                new Clauses.IndexClause(new IndexSchema(indexName, IndexSchema.Kind.PLAIN, parts, true), ifNotExists));
    }

    private void period() {
        tokens.ifNotExists();
        tokens.expect("FOR");
        boolean systemTime = tokens.next().is("SYSTEM_TIME");
        List<IndexSchema.Part> bounds = parts();
        if (!systemTime) {
            bounds.forEach(bound -> clauses.periodColumns.add(bound.column()));
        }
    }

    private IndexSchema.Kind kind() {
        if (tokens.accept("PRIMARY")) {
            return IndexSchema.Kind.PRIMARY;
        }
        if (tokens.accept("UNIQUE")) {
            return IndexSchema.Kind.UNIQUE;
        }
        return tokens.acceptAny("FULLTEXT", "SPATIAL", "VECTOR") ? IndexSchema.Kind.SPECIAL : IndexSchema.Kind.PLAIN;
    }

    private void finish(String name, IndexSchema.Kind kind, boolean ifNotExists) {
        List<IndexSchema.Part> parts = parts();
        skipOptions();
        boolean hashed =
                hash && kind == IndexSchema.Kind.UNIQUE && tokens.session().isAtLeast(Integer.MAX_VALUE, 100400);
        clauses.indexes.add(new Clauses.IndexClause(
                new IndexSchema(name, hashed ? IndexSchema.Kind.UNIQUE_HASH : kind, parts, false), ifNotExists));
    }

    private boolean algorithm() {
        if (!tokens.acceptAny("USING", "TYPE")) {
            return false;
        }
        hash = tokens.next().is("HASH");
        return true;
    }

    private void skipOptions() {
        while (!tokens.atItemEnd() && !tokens.at("PARTITION")) {
            if (!algorithm()) {
                tokens.skip();
            }
        }
    }

    private List<IndexSchema.Part> parts() {
        List<IndexSchema.Part> parts = new ArrayList<>();
        tokens.expect("(");
        do {
            if (tokens.at("(")) {
                tokens.skip();
                parts.add(new IndexSchema.Part("", 0));
            } else if (tokens.peek(1).is("WITHOUT") && clauses.periodColumns.size() == 2) {
                // A period stands for its end and then its start.
                tokens.next();
                tokens.expect("WITHOUT", "OVERLAPS");
                parts.add(new IndexSchema.Part(clauses.periodColumns.get(1), 0));
                parts.add(new IndexSchema.Part(clauses.periodColumns.get(0), 0));
            } else {
                String column = tokens.name();
                int prefix = 0;
                if (tokens.accept("(")) {
                    prefix = (int) Math.min(tokens.number(), Integer.MAX_VALUE);
                    tokens.expect(")");
                }
                parts.add(new IndexSchema.Part(column, prefix));
            }
            tokens.acceptAny("ASC", "DESC");
        } while (tokens.accept(","));
        tokens.expect(")");
        return parts;
    }
}
