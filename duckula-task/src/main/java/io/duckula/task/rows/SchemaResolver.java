package io.duckula.task.rows;

import io.duckula.common.mysql.schema.ColumnSchema;
import io.duckula.common.mysql.schema.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Works out the definition that a table map's rows were written with. */
final class SchemaResolver {
    private final TableMap map;
    private final List<MappedColumn> visible;

    private SchemaResolver(TableMap map, int visibleCount) {
        this.map = map;
        this.visible = map.columns().subList(0, visibleCount);
    }

    /** The definition of the first {@code visibleCount} columns. */
    static TableSchema resolve(TableMap map, int visibleCount, @Nullable TableSchema tracked) {
        SchemaResolver resolver = new SchemaResolver(map, visibleCount);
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
                            + visible.get(columns.size()).dataType(false) + ") is new, or one that the server hides,"
                            + " as for system versioning or a long unique key");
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
        List<Integer> key =
                map.key().stream().filter(column -> column < visible.size()).toList();
        // The server logs no unique key on a prefix or on a virtual column.
        boolean useTrackedKey = key.isEmpty() && columns.equals(tracked.columns());
        return new TableSchema(columns, useTrackedKey ? tracked.key() : key, tracked.charset());
    }

    private static ColumnSchema merge(MappedColumn logged, String name, ColumnSchema tracked) {
        return new ColumnSchema(
                name,
                tracked.dataType(),
                tracked.length(),
                tracked.scale(),
                tracked.unsigned(),
                tracked.zerofill(),
                tracked.charset(),
                Objects.requireNonNullElse(logged.labels(), tracked.labels()),
                logged.nullable(),
                tracked.generated());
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
