package io.duckula.engine.preflight;

import io.duckula.common.source.catalog.KeyQuery;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.source.read.SnapshotRow;
import io.duckula.common.source.read.TableSelection;
import io.duckula.engine.transform.ColumnNames;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One of the source tables whose rows go to the same index, table or key template of a target.
 *
 * @param key the columns that pick an entry there, under their names at the source
 * @param sentKey their names as they are sent
 * @param order the table's own key, by which its first rows are cheap to read
 * @param indexed whether the source can find a row by {@code key} without a scan
 */
record AreaTable(
        JobInput input,
        TableName name,
        Rule rule,
        List<Column> key,
        List<String> sentKey,
        List<String> order,
        boolean indexed) {

    static AreaTable of(JobInput input, LocatedTable located, boolean indexed) {
        Table table = located.table();
        ColumnNames names = input.names();
        return new AreaTable(
                input,
                located.name(),
                table.rule(),
                located.keyColumns().stream()
                        .map(column -> column.toBuilder()
                                .name(names.inSource(column.name(), table))
                                .build())
                        .toList(),
                located.keyColumns().stream().map(Column::name).toList(),
                table.key().stream()
                        .map(column -> names.inSource(table.columnName(column), table))
                        .toList(),
                indexed);
    }

    /** The same for a table that several jobs write. */
    List<Object> identity() {
        return List.of(input.instance().id(), name);
    }

    KeyQuery first(int rows) {
        return KeyQuery.first(name, key, order, rows);
    }

    KeyQuery among(List<List<String>> keys) {
        return KeyQuery.among(name, key, keys);
    }

    /** For each key in turn its row, or null if the job would not read one. */
    List<@Nullable SnapshotRow> find(List<List<String>> keys, SourceConnections instances) {
        Table keyed = Table.builder(name.database(), name.table())
                .columns(key)
                .key(IntStream.range(0, key.size()).boxed().toList())
                .build();
        List<Row> rows = keys.stream()
                .map(values -> Row.of(keyed, values.toArray(String[]::new)))
                .toList();
        try {
            return instances
                    .reader(input.instance())
                    .find(TableSelection.of(name, rule), rows)
                    .rows();
        } catch (BadRowException gone) {
            return Collections.nCopies(keys.size(), null);
        }
    }

    /** The key under which the target would keep a row; null if it is not sent as one row of this table. */
    @Nullable
    List<@Nullable String> keyInTarget(Row row) {
        List<Change> sent = input.deliver(row);
        Row after = sent.size() == 1 ? sent.get(0).after() : null;
        if (after == null || !TableName.of(after.table()).equals(name)) {
            return null;
        }
        List<@Nullable String> values = new ArrayList<>();
        for (String column : sentKey) {
            int index = after.table().indexOf(column);
            values.add(index < 0 ? null : after.textOrNull(index));
        }
        return values;
    }
}
