package io.duckula.filter;

import io.duckula.plugin.Options;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.business.Transformer;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.testkit.TestContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Runs changes of one table through the plugin. */
final class Filtering {
    static final long VERSION = 11;
    static final Table USERS = Table.builder("shop", "users")
            .columns(List.of(
                    Column.builder("tenant", ColumnType.VARCHAR).build(),
                    Column.builder("id", ColumnType.INT).build(),
                    Column.builder("parent", ColumnType.INT).build(),
                    Column.builder("phone", ColumnType.VARCHAR).build()))
            .key(List.of(1))
            .build();

    private final Transformer transformer;

    Filtering(String... filters) {
        this(new TestContext(), filters);
    }

    Filtering(PluginContext context, String... filters) {
        transformer = new FilterPlugin().create(options(filters), context);
    }

    /** Each filter is KIND COLUMN VALUE, with _ for no column. Rows are routed by their parent. */
    static Options options(String... filters) {
        Map<String, String> options = new LinkedHashMap<>(Map.of("routing", "parent", "hashKey", "a key"));
        for (int index = 0; index < filters.length; index++) {
            String[] parts = filters[index].split(" ", 3);
            options.put((index + 1) + ".kind", parts[0]);
            options.put((index + 1) + ".column", parts[1].replace("_", ""));
            options.put((index + 1) + ".value", parts[2]);
        }
        return Options.of(options);
    }

    static Row row(String... values) {
        return Row.of(USERS, values);
    }

    static Change change(Operation operation, Row before, Row after) {
        return Change.of(operation, before, after, Origin.of(0, "", ""), VERSION);
    }

    List<Change> run(Change change) {
        List<Change> output = new ArrayList<>();
        transformer.transform(change, output::add);
        return output;
    }

    /** The output as text, with a dash for each absent column. */
    List<String> show(Operation operation, Row before, Row after) {
        return run(change(operation, before, after)).stream()
                .map(change -> change.operation() + text(change.before()) + text(change.after()))
                .toList();
    }

    static String text(Row row) {
        return row == null
                ? ""
                : " "
                        + IntStream.range(0, row.table().columns().size())
                                .mapToObj(column -> row.isPresent(column) ? row.textOrNull(column) : "-")
                                .toList();
    }
}
