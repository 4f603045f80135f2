package io.duckula.common.pipeline;

import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.SchemaChange;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.Batch;
import java.util.List;
import java.util.stream.IntStream;

/** Changes of a table {@code shop.orders (id, note)}, for tests. A change's version doubles as its serial number. */
public final class Orders {
    public static final Table TABLE = Table.builder("shop", "orders")
            .columns(List.of(
                    Column.builder("id", ColumnType.INT).build(),
                    Column.builder("note", ColumnType.VARCHAR).build()))
            .key(List.of(0))
            .build();

    private Orders() {}

    /** An insert of the row {@code id}, at the position {@code p<id>}. */
    public static Change insert(int id) {
        return Change.of(Operation.INSERT, null, row(id, "new"), origin(id), id);
    }

    static Change update(int oldId, int newId, long version) {
        return Change.of(Operation.UPDATE, row(oldId, "old"), row(newId, "v" + version), origin(version), version);
    }

    static Change ddl(SchemaChange.Kind kind) {
        return Change.ofDdl(TABLE, SchemaChange.of(kind, kind + " orders", null), origin(0), 1);
    }

    public static int id(Change change) {
        return (int) change.row().longValue(0);
    }

    public static List<Change> changes(Batch batch) {
        return IntStream.range(0, batch.size()).mapToObj(batch::change).toList();
    }

    public static List<Integer> ids(Batch batch) {
        return changes(batch).stream().map(Orders::id).toList();
    }

    private static Row row(int id, String note) {
        return Row.of(TABLE, Integer.toString(id), note);
    }

    private static Origin origin(long serial) {
        return Origin.of(0, "p" + serial, "");
    }
}
