package io.duckula.consumer;

import io.duckula.common.rule.Rules;
import io.duckula.common.source.catalog.TableDefinition;
import io.duckula.common.source.catalog.TableName;
import io.duckula.consumer.foreign.ForeignTable;
import io.duckula.consumer.foreign.ForeignTimes;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.change.TableCache;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Completes what a message says of its table with the consumer's rule, and with what its instance knows. */
public final class TableBinder {
    private final Rules rules;
    private final ZoneId zone;
    private final Function<TableName, Optional<TableDefinition>> definitions;
    private final TableCache<Shape> shapes = new TableCache<>(Shape::new);
    private final ForeignTimes times = new ForeignTimes();
    private final RecentDefinitions recent;

    /**
     * The consumer's view of a table.
     *
     * @param foreign converts the values of another tool's messages
     * @param rescaled the DECIMAL columns that may have had another scale at the time of the change
     */
    record Binding(Table table, @Nullable ForeignTable foreign, Set<String> rescaled) {}

    /**
     * Binds tables under these rules.
     *
     * @param zone for messages that name no zone but UTC
     * @param definitions gives a table as the instance has it now, and may throw {@link RetriableException}
     */
    public TableBinder(
            Rules rules,
            ZoneId zone,
            Function<TableName, Optional<TableDefinition>> definitions,
            PluginContext context) {
        this.rules = rules;
        this.zone = zone;
        this.definitions = definitions;
        this.recent = new RecentDefinitions(this::describe, context);
    }

    ZoneId zone() {
        return zone;
    }

    /** The same table for as long as the format gives the same one and its types stay; empty if no rule picks the table. */
    Optional<Binding> get(Table read, long commitMillis) {
        return shapes.get(read).binding(commitMillis);
    }

    /** Says when the coming messages were fetched, by {@link System#nanoTime}. */
    void fetchedAt(long nanos) {
        recent.fetchedAt(nanos);
    }

    private Optional<Table> describe(TableName name) {
        return definitions.apply(name).map(definition -> definition.toTable(name, Rule.of(Map.of()), zone));
    }

    private Binding bind(Table read, Rule rule, Optional<Table> known) {
        ForeignTable foreign = ForeignTable.isForeign(read, known.orElse(null))
                ? new ForeignTable(read, known.orElse(null), times)
                : null;
        // A message that does not tell its key passes for one whose key is the first column, so it comes last.
        List<Integer> key = Optional.ofNullable(rule.item("key"))
                .flatMap(names -> positions(read, List.of(names.split(",", -1))))
                .or(() -> known.flatMap(source -> positions(read, source.keyNames())))
                .orElse(read.key());
        Table table = read.toBuilder()
                .columns(
                        foreign != null
                                ? foreign.columns()
                                : read.columns().stream()
                                        .map(TableBinder::withoutEncoding)
                                        .map(column -> known.map(source -> typed(column, source))
                                                .orElse(column))
                                        .toList())
                .key(key)
                .uniqueKeys(known.map(Table::uniqueKeys).orElse(List.of()))
                .zone(read.zone().normalized().equals(ZoneOffset.UTC) ? zone : read.zone())
                .rule(rule)
                .build();
        return new Binding(table, foreign, Set.of());
    }

    private static Column withoutEncoding(Column column) {
        return column.sqlDialect().equals(Column.MYSQL) || column.sqlDialect().equals(Column.POSTGRESQL)
                ? column
                : column.toBuilder().sqlDialect(Column.MYSQL).declaredType("").build();
    }

    /** Empty unless there are names and all are columns: for some targets the item {@code key} is a template. */
    private static Optional<List<Integer>> positions(Table table, List<String> names) {
        List<Integer> positions =
                names.stream().map(name -> table.indexOf(name.strip())).toList();
        return positions.isEmpty() || positions.contains(-1) ? Optional.empty() : Optional.of(positions);
    }

    /**
     * A type that the message names is the one of the change's own time, so it stays. Messages name types by MySQL's codes, so of another
     * source's they tell only whether the text is Base64.
     */
    private static Column typed(Column column, Table source) {
        int position = source.indexOf(column.name());
        if (position < 0) {
            return column;
        }
        Column known = source.columns().get(position);
        boolean inOtherTerms = !known.sqlDialect().equals(column.sqlDialect())
                && known.type().isBinary() == column.type().isBinary();
        return column.nativeType() < 0 || inOtherTerms || isSameFamily(column, known) ? known : column;
    }

    /** The instance then knows what a message leaves out, such as a length. Messages give ENUM and SET as CHAR. */
    private static boolean isSameFamily(Column sent, Column known) {
        return sent.unsigned() == known.unsigned()
                && (sent.type() == known.type()
                        || (sent.type() == ColumnType.CHAR && !known.labels().isEmpty()));
    }

    /** One description that messages give of a table. */
    private final class Shape {
        private final Table read;
        private final TableName name;
        private final @Nullable Rule rule;
        private final boolean lacksTypes;
        private final boolean lacksScales;
        private Optional<Table> known = Optional.empty();
        private Optional<Binding> binding = Optional.empty();

        Shape(Table read) {
            this.read = read;
            this.name = TableName.of(read);
            this.rule = rules.match(read.database(), read.name());
            this.lacksTypes = ForeignTable.lacksTypes(read);
            this.lacksScales = ForeignTable.lacksScales(read);
        }

        Optional<Binding> binding(long commitMillis) {
            if (rule == null || (binding.isPresent() && !lacksTypes)) {
                return binding;
            }
            Optional<Table> now = lacksTypes ? recent.get(name, binding.isEmpty()) : describe(name);
            Set<String> rescaled = lacksScales ? recent.rescaledSince(name, commitMillis) : Set.of();
            now = lacksScales ? recent.get(name, false) : now;
            if (binding.isEmpty() || !now.equals(known)) {
                known = now;
                binding = Optional.of(bind(read, rule, now));
            }
            return rescaled.isEmpty()
                    ? binding
                    : binding.map(bound -> new Binding(bound.table(), bound.foreign(), rescaled));
        }
    }
}
