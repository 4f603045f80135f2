package io.duckula.task.rows;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.common.source.catalog.TableName;
import io.duckula.common.source.read.Chunk;
import io.duckula.common.source.read.Lookup;
import io.duckula.common.source.read.ScanPosition;
import io.duckula.common.source.read.TableRequest;
import io.duckula.common.source.read.TableSelection;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.task.connection.MysqlSession;
import io.duckula.task.connection.ServerVersion;
import io.duckula.task.snapshot.MysqlSnapshotReader;
import io.duckula.task.snapshot.ReadPosition;
import io.duckula.task.snapshot.ReadServer;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The rows of a table as a dump reads them, to compare with those that the binlog gave. */
record SelectedRows(List<Row> rows) {
    private static final int KEYS = 25;

    /** Reads a table in the order of its first column, and makes sure that each column can serve as a look-up's key. */
    static SelectedRows read(Workbench bench, String table, ZoneId zone) {
        try (MysqlSnapshotReader reader = new MysqlSnapshotReader(() -> new QuietServer(bench.session(zone)))) {
            TableRequest request = new TableRequest(new TableName("bench", table), LoggedRows.RULE);
            List<Row> rows = new ArrayList<>();
            reader.read(
                    new Chunk(TableSelection.allRows(request), List.of(), ScanPosition.startOf(request.name()), true),
                    1 << 24,
                    (version, row) -> rows.add(row));
            rows.sort(Comparator.comparingLong(row -> row.longValue(0)));
            for (int column = 0; column < rows.get(0).table().columns().size(); column++) {
                assertFoundBy(column, rows.subList(0, KEYS), reader);
            }
            return new SelectedRows(rows);
        }
    }

    private static void assertFoundBy(int index, List<Row> rows, MysqlSnapshotReader reader) {
        Table table = rows.get(0).table();
        Column column = table.columns().get(index);
        if (column.type() == ColumnType.JSON || column.type() == ColumnType.VECTOR) {
            return;
        }
        Table keyed = table.toBuilder().columns(List.of(column)).key(List.of(0)).build();
        List<Row> keys = rows.stream()
                .filter(row -> !row.hasValue(index) || row.exactLiteral(index) == null)
                .map(row -> Row.of(keyed, row.textOrNull(index)))
                .toList();
        Lookup lookup = reader.find(TableSelection.allRows(TableRequest.like(table)), keys);
        for (int i = 0; i < keys.size(); i++) {
            String key = keys.get(i).textOrNull(0);
            Row found = lookup.rows().get(i);
            assertThat(found)
                    .as("%s %s %s", column.name(), column.declaredType(), key)
                    .isNotNull();
        }
    }

    void assertSameAs(List<Row> logged) {
        assertThat(rows).hasSameSizeAs(logged);
        Table table = logged.get(0).table();
        assertThat(rows.get(0).table().columns()).isEqualTo(table.columns());
        assertThat(rows.get(0).table().key()).isEqualTo(table.key());
        for (int i = 0; i < rows.size(); i++) {
            for (int column = 0; column < table.columns().size(); column++) {
                assertSame(rows.get(i), logged.get(i), column);
            }
        }
    }

    private static void assertSame(Row read, Row logged, int index) {
        Column column = logged.table().columns().get(index);
        String type = column.declaredType();
        assertThat(read.textOrNull(index)).as(type).isEqualTo(logged.textOrNull(index));
        if (!logged.hasValue(index)) {
            return;
        }
        assertThat(read.bytes(index)).as(type).isEqualTo(logged.bytes(index));
        assertThat(read.instant(index)).as(type).isEqualTo(logged.instant(index));
        if (column.type().isIntegral()) {
            assertThat(read.longValue(index)).as(type).isEqualTo(logged.longValue(index));
        }
    }

    /** Nothing writes while these tests read, and they need no versions. */
    private record QuietServer(MysqlSession session) implements ReadServer {
        @Override
        public ServerVersion version() {
            return ServerVersion.parse(session.column("SELECT VERSION()").get(0));
        }

        @Override
        public boolean awaitVisible() {
            return true;
        }

        @Override
        public ReadPosition position() {
            return new ReadPosition(Change.NO_VERSION, true);
        }

        @Override
        public void close() {
            session.close();
        }
    }
}
