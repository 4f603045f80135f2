package io.duckula.postgresql.source;

import io.duckula.common.filter.Filter;
import io.duckula.common.request.Cause;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.spec.TaskSpec;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The tables that a task's sql filters query. Any word of a query that is a table's name counts, which errs towards more. */
record QueriedTables(TaskSpec task) {
    /** The causes that a change in a table is, given the tables that there are. */
    List<Cause> causesOf(TableName changed, Supplier<Stream<TableName>> tables) {
        if (!isQueried(changed)) {
            return List.of();
        }
        return tables.get()
                .filter(table -> task.queriesOf(table).anyMatch(filter -> names(filter, changed)))
                .map(table -> new Cause(
                        Cause.FILTER_QUERY,
                        List.of(table),
                        Cause.Effect.UNKNOWN,
                        "A table that the sql filter on " + table + " queries has changed.",
                        "Run `duckula resync ID` regularly."))
                .toList();
    }

    boolean isQueried(TableName table) {
        return task.queries().anyMatch(filter -> names(filter, table));
    }

    boolean isEmpty() {
        return task.queries().findAny().isEmpty();
    }

    /** A name that follows another schema's is not meant. */
    private static boolean names(Filter filter, TableName table) {
        String name = "\"?" + Pattern.quote(table.table()) + "\"?(?![\\w$])";
        return Pattern.compile("(?iU)(?<![\\w$.\"{])(\"?" + Pattern.quote(table.database()) + "\"?\\.)?" + name)
                .matcher(filter.value())
                .find();
    }
}
