package io.duckula.task.ddl;

import io.duckula.task.schema.ColumnSchema;
import io.duckula.task.schema.ForeignKey;
import io.duckula.task.schema.IndexSchema;
import io.duckula.task.schema.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Works out a table's definition before an ALTER TABLE from the one after it. The columns and the key come out exact. The
 * default charset and the engine become unknown if the statement set them, a dropped index comes back by name alone, and a
 * dropped foreign key does not come back.
 */
final class AlterUndo {
    private final Clauses clauses;
    private final List<ColumnSchema> columns;
    private final List<IndexSchema> indexes;

    private AlterUndo(TableSchema after, Clauses clauses) {
        this.clauses = clauses;
        this.columns = new ArrayList<>(after.columns());
        this.indexes = new ArrayList<>(after.indexes());
    }

    /** Empty if the statement destroyed something that decoding needs. */
    static Optional<TableSchema> before(TableSchema after, Clauses clauses, DdlSession session) {
        if (losesColumns(clauses) || (session.mariaDb() && mayChangeHashes(after, clauses))) {
            return Optional.empty();
        }
        AlterUndo undo = new AlterUndo(after, clauses);
        if (!undo.removeAddedIndexes() || !undo.removeAddedColumns() || !undo.restoreDroppedIndexes()) {
            return Optional.empty();
        }
        undo.restoreNames();
        List<ForeignKey> foreignKeys = after.foreignKeys().stream()
                .filter(key -> clauses.foreignKeys.stream()
                        .noneMatch(added -> added.key().name().equalsIgnoreCase(key.name())))
                .toList();
        return Optional.of(TableSchema.of(
                undo.columns,
                clauses.defaultCharset == null ? after.charset() : "",
                clauses.engine == null ? after.engine() : "",
                undo.indexes,
                foreignKeys,
                undo.formerName(after.rowEnd())));
    }

    private static boolean losesColumns(Clauses clauses) {
        return clauses.convertTo != null
                || clauses.systemVersioned != null
                || clauses.generatedKeyInvisible != null
                || !clauses.droppedColumns.isEmpty()
                || !clauses.periodColumns.isEmpty()
                || clauses.columns.stream().anyMatch(column -> column.replaces() != null || column.conditional())
                || Stream.concat(clauses.renamedColumns.stream(), clauses.renamedIndexes.stream())
                        .anyMatch(Clauses.Rename::ifExists);
    }

    /** Engines differ in which unique keys need a hidden hash column, and a hashed key sorts after the others. */
    private static boolean mayChangeHashes(TableSchema after, Clauses clauses) {
        return clauses.engine != null
                && after.indexes().stream().anyMatch(index -> index.kind() == IndexSchema.Kind.UNIQUE_HASH);
    }

    private boolean removeAddedIndexes() {
        for (Clauses.IndexClause clause : clauses.indexes) {
            IndexSchema added = clause.index();
            List<IndexSchema> matches =
                    indexes.stream().filter(index -> isMadeBy(index, added)).toList();
            if (matches.size() == 1 && !clause.ifNotExists()) {
                indexes.removeAll(matches);
            } else if (added.isUnique()) {
                return false;
            }
            // A primary key made its columns NOT NULL, and nothing tells whether they were so before.
            if (added.kind() == IndexSchema.Kind.PRIMARY
                    && !added.columns().stream().allMatch(this::isAdded)) {
                return false;
            }
        }
        return true;
    }

    private static boolean isMadeBy(IndexSchema index, IndexSchema added) {
        if (added.kind() == IndexSchema.Kind.PRIMARY || index.kind() == IndexSchema.Kind.PRIMARY) {
            return added.kind() == index.kind();
        }
        if (index.isUnique() != added.isUnique() || (added.implicit() && !index.implicit())) {
            return false;
        }
        return added.name().isEmpty()
                ? String.join("\0", index.columns()).equalsIgnoreCase(String.join("\0", added.columns()))
                : index.name().equalsIgnoreCase(added.name());
    }

    private boolean removeAddedColumns() {
        int count = columns.size();
        columns.removeIf(column -> isAdded(column.name()));
        indexes.removeIf(index -> index.columns().stream().anyMatch(this::isAdded));
        return !columns.isEmpty() && columns.size() == count - clauses.columns.size();
    }

    /** A dropped index may have been unique, which leaves the key alone only beside a primary key. */
    private boolean restoreDroppedIndexes() {
        List<String> dropped = Stream.concat(
                        clauses.droppedIndexes.stream().map(Clauses.Drop::name), clauses.droppedConstraints.stream())
                .toList();
        if (dropped.isEmpty()) {
            return true;
        }
        clauses.droppedIndexes.stream()
                .filter(drop -> !drop.ifExists())
                .forEach(drop -> indexes.add(new IndexSchema(drop.name(), IndexSchema.Kind.PLAIN, List.of(), false)));
        return indexes.stream().anyMatch(index -> index.kind() == IndexSchema.Kind.PRIMARY)
                || columns.stream().allMatch(ColumnSchema::nullable);
    }

    private void restoreNames() {
        columns.replaceAll(column -> column.withName(formerName(column.name())));
        indexes.replaceAll(index -> index.parts().isEmpty()
                ? index
                : index.withName(former(clauses.renamedIndexes, index.name()))
                        .withParts(index.parts().stream()
                                .map(part -> new IndexSchema.Part(formerName(part.column()), part.prefix()))
                                .toList()));
    }

    private String formerName(String column) {
        return former(clauses.renamedColumns, column);
    }

    private static String former(List<Clauses.Rename> renames, String name) {
        return renames.stream()
                .filter(rename -> rename.to().equalsIgnoreCase(name))
                .map(Clauses.Rename::from)
                .findFirst()
                .orElse(name);
    }

    private boolean isAdded(String column) {
        return clauses.columns.stream()
                .anyMatch(clause -> clause.definition().name.equalsIgnoreCase(column));
    }
}
