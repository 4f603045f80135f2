package io.duckula.jdbc;

import io.duckula.plugin.Code;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import java.util.List;

/** A table of the target. In MySQL, the schema is a database. */
record TargetName(String schema, String table) {
    private static final String SAME = "*";

    /** The item {@code dbtb}, in which an empty schema is the default one and a star stands for the source's name. */
    static TargetName route(Rule rule) {
        String item = rule.items().getOrDefault("dbtb", SAME);
        List<String> parts = List.of(item.split("\\.", -1));
        if (parts.size() > 2 || parts.contains("")) {
            throw new FatalException(
                    Code.INVALID_INPUT,
                    "The rule item dbtb is '" + item + "'.",
                    "Write DATABASE.TABLE or TABLE. A star for either keeps the source's name.");
        }
        return new TargetName(parts.size() == 2 ? parts.get(0) : "", parts.get(parts.size() - 1));
    }

    static TargetName of(Table source, String defaultSchema) {
        TargetName route = route(source.rule());
        String schema = route.schema.isEmpty() ? defaultSchema : route.schema;
        return new TargetName(
                schema.isEmpty() || schema.equals(SAME) ? source.database() : schema,
                route.table.equals(SAME) ? source.name() : route.table);
    }

    String quoted(Dialect dialect) {
        return dialect.quote(schema) + "." + dialect.quote(table);
    }

    @Override
    public String toString() {
        return schema + "." + table;
    }
}
