package io.duckula.consumer;

import io.duckula.common.rule.Rules;
import io.duckula.common.source.catalog.TableDefinition;
import io.duckula.common.source.catalog.TableName;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.change.TableCache;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Completes what a message says of its table with the consumer's rule, and with what its instance knows. */
public final class TableBinder {
    private final Rules rules;
    private final ZoneId zone;
    private final Function<TableName, Optional<TableDefinition>> definitions;
    private final TableCache<Optional<Table>> tables = new TableCache<>(this::bind);

    /**
     * Binds tables under these rules.
     *
     * @param zone for messages that name no zone but UTC
     * @param definitions gives a table as the instance has it now, and may throw {@link RetriableException}
     */
    public TableBinder(Rules rules, ZoneId zone, Function<TableName, Optional<TableDefinition>> definitions) {
        this.rules = rules;
        this.zone = zone;
        this.definitions = definitions;
    }

    ZoneId zone() {
        return zone;
    }

    /** The same instance for as long as the format gives the same one; empty if no rule picks the table. */
    Optional<Table> get(Table read) {
        return tables.get(read);
    }

    private Optional<Table> bind(Table read) {
        Rule rule = rules.match(read.database(), read.name());
        if (rule == null) {
            return Optional.empty();
        }
        TableName name = TableName.of(read);
        Optional<Table> known = definitions.apply(name).map(definition -> definition.toTable(name, rule, zone));
        // A message that does not tell its key passes for one whose key is the first column, so it comes last.
        List<Integer> key = Optional.ofNullable(rule.item("key"))
                .flatMap(names -> positions(read, List.of(names.split(",", -1))))
                .or(() -> known.flatMap(source -> positions(
                        read,
                        source.key().stream()
                                .map(column -> source.columns().get(column).name())
                                .toList())))
                .orElse(read.key());
        return Optional.of(read.toBuilder()
                .columns(read.columns().stream()
                        .map(column ->
                                known.map(source -> typed(column, source)).orElse(column))
                        .toList())
                .key(key)
                .zone(read.zone().normalized().equals(ZoneOffset.UTC) ? zone : read.zone())
                .rule(rule)
                .build());
    }

    /** Empty unless there are names and all are columns: for some targets the item {@code key} is a template. */
    private static Optional<List<Integer>> positions(Table table, List<String> names) {
        List<Integer> positions =
                names.stream().map(name -> table.indexOf(name.strip())).toList();
        return positions.isEmpty() || positions.contains(-1) ? Optional.empty() : Optional.of(positions);
    }

    /** A type that the message names is the one of the change's own time, so it stays. */
    private static Column typed(Column column, Table source) {
        int position = source.indexOf(column.name());
        return column.nativeType() >= 0 || position < 0
                ? column
                : source.columns().get(position);
    }
}
