package io.duckula.redis;

import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

final class Fixtures {
    private Fixtures() {}

    static Map<String, String> map(String... pairs) {
        Map<String, String> map = new HashMap<>();
        for (int i = 0; i < pairs.length; i += 2) {
            map.put(pairs[i], pairs[i + 1]);
        }
        return map;
    }

    /** The table {@code d.t (id, name)}, with the key {@code id}. */
    static Table table(String... items) {
        return Table.builder("d", "t")
                .columns(List.of(
                        Column.builder("id", ColumnType.INT).build(),
                        Column.builder("name", ColumnType.VARCHAR).build()))
                .key(List.of(0))
                .rule(Rule.of(map(items)))
                .build();
    }

    static Change insert(Table table, String id, String name) {
        return Change.of(Operation.INSERT, null, Row.of(table, id, name), Origin.of(0, "", ""), 7);
    }
}
