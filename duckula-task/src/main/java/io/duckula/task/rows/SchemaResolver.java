package io.duckula.task.rows;

import io.duckula.task.schema.ColumnSchema;
import io.duckula.task.schema.IndexSchema;
import io.duckula.task.schema.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Works out the definition that a table map's rows were written with. */
record SchemaResolver(TableMap map, List<MappedColumn> visible) {

    /** The definition of the first {@code visibleCount} columns. */
    static TableSchema resolve(TableMap map, int visibleCount, @Nullable TableSchema tracked) {
        SchemaResolver resolver = new SchemaResolver(map, map.columns().subList(0, visibleCount));
        if (tracked == null) {
            return resolver.fromMap(new TableSchema(List.of(), List.of(), ""));
        }
        return map.hasColumnNames() ? resolver.fromMap(tracked) : resolver.checked(tracked);
    }

    private TableSchema checked(TableSchema tracked) {
        List<ColumnSchema> columns = tracked.columns();
        for (int i = 0; i < Math.min(columns.size(), visible.size()); i++) {
            Optional<String> difference = ColumnCheck.difference(visible.get(i), columns.get(i));
            if (difference.isPresent()) {
                String column = "column " + (i + 1) + " (" + columns.get(i).name() + ") " + difference.get();
                throw new SchemaMismatchException(
                        map.name(), columns.size() == visible.size() ? column : counts(tracked) + ", and " + column);
            }
        }
        if (columns.size() > visible.size()) {
            throw new SchemaMismatchException(
                    map.name(),
                    counts(tracked) + ", so " + columns.get(visible.size()).name() + " is missing");
        }
        if (columns.size() < visible.size()) {
            throw new SchemaMismatchException(
                    map.name(),
                    counts(tracked) + "; column " + (columns.size() + 1) + " ("
                            + visible.get(columns.size()).dataType(false)
                            + ") is new, or one that this server hides, which only binlog_row_metadata=FULL can tell");
        }
        return tracked;
    }

    private String counts(TableSchema tracked) {
        return "the binlog has " + visible.size() + " columns but "
                + tracked.columns().size() + " are tracked";
    }

    /** The map decides. A tracked column of the same name fills in what the map lacks, if the two agree. */
    private TableSchema fromMap(TableSchema tracked) {
        Map<String, ColumnSchema> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        tracked.columns().forEach(column -> byName.put(column.name(), column));
        List<ColumnSchema> columns = new ArrayList<>();
        for (MappedColumn logged : visible) {
            String name = Objects.requireNonNullElse(logged.name(), "@" + (columns.size() + 1));
            ColumnSchema known = byName.get(name);
            columns.add(
                    known != null && ColumnCheck.difference(logged, known).isEmpty()
                            ? merge(logged, name, known)
                            : describe(logged, name));
        }
        return new TableSchema(columns, key(columns, tracked), tracked.charset());
    }

    /** The logged key, which agrees with the tracked one on whether the end of a row's period is part of it. */
    private List<Integer> key(List<ColumnSchema> columns, TableSchema tracked) {
        if (map.key().isEmpty() && hasUnloggedKey(tracked)) {
            List<Integer> key = tracked.keyNames().stream()
                    .map(name -> TableSchema.positionOf(columns, name))
                    .toList();
            return key.contains(-1) ? List.of() : key;
        }
        int rowEnd = tracked.isSystemVersioned() && !tracked.keyNames().contains(tracked.rowEnd())
                ? TableSchema.positionOf(columns, tracked.rowEnd())
                : -1;
        return map.key().stream()
                .filter(column -> column < columns.size() && column != rowEnd)
                .toList();
    }

    /** The server does not treat a unique key as primary if it is hashed, or on a prefix or a virtual column. */
    private static boolean hasUnloggedKey(TableSchema tracked) {
        return tracked.indexes().stream()
                .filter(index -> index.isUnique() && index.kind() != IndexSchema.Kind.PRIMARY)
                .filter(index -> index.columns().equals(tracked.keyNames()))
                .anyMatch(index -> index.kind() == IndexSchema.Kind.UNIQUE_HASH
                        || index.parts().stream().anyMatch(part -> part.prefix() > 0)
                        || tracked.key().stream()
                                .anyMatch(at -> tracked.columns().get(at).generated()));
    }

    private static ColumnSchema merge(MappedColumn logged, String name, ColumnSchema tracked) {
        ColumnSchema merged = tracked.withName(name).withNullable(logged.nullable());
        List<String> labels = logged.labels();
        return labels == null ? merged : merged.withLabels(labels, Set.of());
    }

    private ColumnSchema describe(MappedColumn logged, String name) {
        if (map.isMariaDb() && logged.type().isOldTemporal()) {
            throw new SchemaMismatchException(
                    map.name(),
                    "column " + name + " has MariaDB 5.3's temporal format, whose size the binlog omits, and no"
                            + " tracked column supplies it (ALTER TABLE ... FORCE converts the format)");
        }
        return logged.toSchema(name);
    }
}
