package io.duckula.task.schema;

import java.util.List;

/**
 * An index. Plain ones are kept because their names decide what the server calls later, unnamed unique keys.
 *
 * @param implicit for a plain index, whether the server made it for a foreign key, and so drops it once another index
 *     serves that key; for a primary key, whether MySQL takes it for a generated one, whose column it keeps first
 */
public record IndexSchema(String name, Kind kind, List<Part> parts, boolean implicit) {
    /** The name of every primary key. */
    public static final String PRIMARY_NAME = "PRIMARY";

    /** The column of a generated invisible primary key. */
    public static final String GENERATED_KEY_COLUMN = "my_row_id";

    /** What an index promises. */
    public enum Kind {
        PRIMARY,
        UNIQUE,
        /** MariaDB's unique key over a hidden hash column. */
        UNIQUE_HASH,
        PLAIN,
        /** A full-text, spatial or vector index. */
        SPECIAL
    }

    /**
     * One column of an index.
     *
     * @param column empty for an expression
     * @param prefix how many leading characters are indexed, or 0 for all
     */
    public record Part(String column, int prefix) {
        public boolean isExpression() {
            return column.isEmpty();
        }
    }

    public IndexSchema {
        parts = List.copyOf(parts);
    }

    public boolean isUnique() {
        return kind != Kind.PLAIN && kind != Kind.SPECIAL;
    }

    /** Whether this is a key over the first column alone, and that has the name and type of a generated one. */
    public boolean looksGenerated(List<ColumnSchema> columns) {
        ColumnSchema first = columns.get(0);
        return kind == Kind.PRIMARY
                && columns().equals(List.of(first.name()))
                && first.name().equalsIgnoreCase(GENERATED_KEY_COLUMN)
                && first.dataType().equals("bigint")
                && first.unsigned();
    }

    /** The names of the columns in key order. */
    public List<String> columns() {
        return parts.stream().map(Part::column).toList();
    }

    public IndexSchema withName(String newName) {
        return new IndexSchema(newName, kind, parts, implicit);
    }

    public IndexSchema withKind(Kind newKind) {
        return new IndexSchema(name, newKind, parts, implicit);
    }

    public IndexSchema withParts(List<Part> newParts) {
        return new IndexSchema(name, kind, newParts, implicit);
    }
}
