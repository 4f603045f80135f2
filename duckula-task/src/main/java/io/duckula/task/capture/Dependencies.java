package io.duckula.task.capture;

import static java.util.Objects.requireNonNullElse;

import io.duckula.common.request.Cause;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.source.catalog.TableSummary;
import io.duckula.common.spec.TaskSpec;
import io.duckula.task.schema.ForeignKey;
import io.duckula.task.schema.MysqlCatalog;
import io.duckula.task.schema.ParentKey;
import io.duckula.task.schema.TableSchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tables, captured or not, whose changes alter what a target must hold for a captured table without a row event of its own:
 * the ancestors of cascading foreign keys, and the tables that a {@code sql} filter queries. Immutable once built.
 */
final class Dependencies {
    private static final String NAME = "(?:`([^`]+)`|([\\w$\\P{ASCII}]+))";
    private static final Pattern QUALIFIED_NAME = Pattern.compile(NAME + "\\s*\\.\\s*" + NAME);

    /** The causes that each kind of change of one table gives. */
    static final class Effects {
        final Set<Cause> ofAnyChange = new LinkedHashSet<>();
        final Set<Cause> ofDelete = new LinkedHashSet<>();

        /** By the name of a column that a foreign key refers to. */
        final Map<String, Set<Cause>> ofUpdate = new HashMap<>();

        Stream<Cause> all() {
            return Stream.concat(Stream.of(ofAnyChange, ofDelete), ofUpdate.values().stream())
                    .flatMap(Set::stream)
                    .distinct();
        }
    }

    private final MysqlCatalog catalog;
    private final Function<String, Map<String, Map<String, ParentKey>>> parentKeys;
    private final Map<String, Map<String, Map<String, ParentKey>>> keysByDatabase = new HashMap<>();
    private final Map<TableName, Effects> effects = new HashMap<>();
    private final Set<TableName> withHiddenParents = new LinkedHashSet<>();

    /** {@code parentKeys} asks the server as {@link ParentKey#read} does, and only for databases that have cascading keys. */
    Dependencies(
            MysqlCatalog catalog, TaskSpec task, Function<String, Map<String, Map<String, ParentKey>>> parentKeys) {
        this.catalog = catalog;
        this.parentKeys = parentKeys;
        for (TableName table : catalog.tables().keySet()) {
            if (task.rules().match(table) == null) {
                continue;
            }
            addAncestors(table, true, table, Cause.CASCADE, null, new HashSet<>());
            for (TableName queried : queriedFor(table, task)) {
                effectsOf(queried).ofAnyChange.add(cause(Cause.FILTER_QUERY, table, Cause.Effect.UNKNOWN));
                addAncestors(queried, false, table, Cause.FILTER_QUERY, null, new HashSet<>());
            }
        }
    }

    boolean isEmpty() {
        return effects.isEmpty();
    }

    /** Null if no captured table depends on this one. */
    @Nullable
    Effects of(TableName table) {
        return effects.isEmpty() ? null : effects.get(table);
    }

    /** The captured tables with an ancestor that the account cannot see, so that its own parents are not known. */
    Set<TableName> withHiddenParents() {
        return withHiddenParents;
    }

    /** {@code onlyRemoves} says whether a row that is deleted from {@code child} can do no more than delete rows of {@code captured}. {@code first} is the key of {@code captured} that leads there. */
    private void addAncestors(
            TableName child,
            boolean onlyRemoves,
            TableName captured,
            String kind,
            TableSummary.@Nullable Link first,
            Set<List<Object>> visited) {
        TableSchema schema = catalog.find(child);
        if (schema == null) {
            withHiddenParents.add(captured);
        }
        if (schema == null || !visited.add(List.of(child, onlyRemoves, Optional.ofNullable(first)))) {
            return;
        }
        for (ForeignKey tracked : schema.foreignKeys()) {
            ParentKey key = tracked.cascades()
                    ? keysByDatabase
                            .computeIfAbsent(child.database(), parentKeys)
                            .getOrDefault(child.table(), Map.of())
                            .get(tracked.name())
                    : null;
            if (key == null) {
                continue;
            }
            TableName parent = catalog.canonical(key.parent());
            TableSummary.Link link = first == null && kind.equals(Cause.CASCADE)
                    ? new TableSummary.Link(key.childColumns(), parent, key.columns())
                    : first;
            boolean removes = onlyRemoves && key.onDelete() == ParentKey.OnDelete.DELETE;
            if (key.onDelete() != ParentKey.OnDelete.NOTHING) {
                effectsOf(parent)
                        .ofDelete
                        .add(cause(kind, captured, removes ? Cause.Effect.REMOVED : Cause.Effect.UNKNOWN)
                                .through(link));
            }
            for (String column : key.onUpdate() ? key.columns() : List.<String>of()) {
                effectsOf(parent)
                        .ofUpdate
                        .computeIfAbsent(column, unused -> new LinkedHashSet<>())
                        .add(cause(kind, captured, Cause.Effect.UNKNOWN).through(link));
            }
            addAncestors(parent, removes && !key.onUpdate(), captured, kind, link, visited);
        }
    }

    /** A query that names the filtered table once is taken to look at the row that is being judged. */
    private Set<TableName> queriedFor(TableName table, TaskSpec task) {
        Set<TableName> queried = new LinkedHashSet<>();
        task.queriesOf(table).forEach(filter -> {
            List<TableName> named = new ArrayList<>(QUALIFIED_NAME
                    .matcher(filter.value())
                    .results()
                    .map(name -> catalog.canonical(new TableName(
                            requireNonNullElse(name.group(1), name.group(2)),
                            requireNonNullElse(name.group(3), name.group(4)))))
                    .filter(name -> catalog.entry(name) != null)
                    .toList());
            named.remove(table);
            queried.addAll(named);
        });
        return queried;
    }

    private Effects effectsOf(TableName table) {
        return effects.computeIfAbsent(table, unused -> new Effects());
    }

    static Cause cause(String kind, TableName table, Cause.Effect effect) {
        return new Cause(
                kind,
                List.of(table),
                effect,
                kind.equals(Cause.CASCADE)
                        ? "A change of a parent table may have cascaded to " + table
                                + ", and the binlog has no row events for that."
                        : "A table has changed that the sql filter on " + table + " queries.",
                "Run `duckula resync ID` for the table.");
    }
}
