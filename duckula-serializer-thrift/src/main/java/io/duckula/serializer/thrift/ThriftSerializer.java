package io.duckula.serializer.thrift;

import io.duckula.client.EventReader;
import io.duckula.format.BufferedSerializer;
import io.duckula.format.Details;
import io.duckula.format.Encoded;
import io.duckula.format.OriginBytes;
import io.duckula.format.TypeCodes;
import io.duckula.plugin.ByteSink;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.change.TableCache;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The format {@code thrift}. The field ids are those of event.thrift. */
final class ThriftSerializer extends BufferedSerializer {
    private static final int DB = 1;
    private static final int TB = 2;
    private static final int OPT_TYPE = 3;
    private static final int GTID = 4;
    private static final int COL_NUM = 5;
    private static final int COLS = 6;
    private static final int COLS_TYPE = 7;
    private static final int BEFORE = 8;
    private static final int AFTER = 9;
    private static final int IS_ERROR = 10;
    private static final int COMMIT_TIME = 11;
    private static final int DETAILS = 100;
    private static final int ABSENT_BEFORE = 101;
    private static final int ABSENT_AFTER = 102;

    private static final int KEY_COLS = 1;
    private static final int UNSIGNED_COLS = 2;
    private static final int TEXT_COLS = 3;
    private static final int BINARY_COLS = 4;
    private static final int TIME_ZONE = 5;

    private final TableCache<Layout> layouts = new TableCache<>(Layout::new);
    private final OriginBytes gtid =
            new OriginBytes((origin, sink) -> ThriftWire.writeString(GTID, Details.gtid(origin), sink));

    ThriftSerializer() {
        super("thrift", EventReader::thrift);
    }

    @Override
    protected void encode(Change change, ByteSink sink) {
        int operation = TypeCodes.of(change.operation());
        Layout layout = layouts.get(change.table());
        sink.write(layout.names);
        ThriftWire.writeInt(OPT_TYPE, operation, sink);
        gtid.write(change.origin(), sink);
        sink.write(layout.columns);
        List<Integer> absentBefore = layout.writeImage(BEFORE, change.before(), sink);
        List<Integer> absentAfter = layout.writeImage(AFTER, change.after(), sink);
        ThriftWire.writeBool(IS_ERROR, change.needsLookup(), sink);
        ThriftWire.writeLong(COMMIT_TIME, Math.floorDiv(change.origin().commitTimeMillis(), 1000), sink);
        sink.write(layout.details);
        writePositions(ABSENT_BEFORE, absentBefore, sink);
        writePositions(ABSENT_AFTER, absentAfter, sink);
        ThriftWire.closeStruct(sink);
    }

    private static void writePositions(int field, List<Integer> positions, ByteSink sink) {
        if (!positions.isEmpty()) {
            ThriftWire.writeInts(field, positions, sink);
        }
    }

    private static void writeDetails(Details details, ByteSink sink) {
        if (details.areImplied()) {
            return;
        }
        ThriftWire.openStruct(DETAILS, sink);
        writePositions(KEY_COLS, details.key(), sink);
        writePositions(UNSIGNED_COLS, details.unsigned(), sink);
        writePositions(TEXT_COLS, details.text(), sink);
        writePositions(BINARY_COLS, details.binary(), sink);
        if (!details.timeZone().isEmpty()) {
            ThriftWire.writeString(TIME_ZONE, details.timeZone(), sink);
        }
        ThriftWire.closeStruct(sink);
    }

    /** The parts of a message that depend only on the table. */
    private static final class Layout {
        final byte[] names;
        final byte[] columns;
        final byte[] details;
        private final byte[][] mapKeys;

        Layout(Table table) {
            List<String> columnNames = table.columnNames();
            names = Encoded.of(sink -> {
                ThriftWire.writeString(DB, table.database(), sink);
                ThriftWire.writeString(TB, table.name(), sink);
            });
            columns = Encoded.of(sink -> {
                ThriftWire.writeInt(COL_NUM, columnNames.size(), sink);
                ThriftWire.writeStrings(COLS, columnNames, sink);
                ThriftWire.writeInts(
                        COLS_TYPE, table.columns().stream().map(TypeCodes::of).toList(), sink);
            });
            details = Encoded.of(sink -> writeDetails(Details.of(table), sink));
            mapKeys = columnNames.stream()
                    .map(name -> Encoded.of(sink -> ThriftWire.writeElement(name, sink)))
                    .toArray(byte[][]::new);
        }

        /** Writes an entry for each column that has a value, and returns the positions of the absent ones. */
        List<Integer> writeImage(int field, @Nullable Row row, ByteSink sink) {
            if (row == null) {
                return List.of();
            }
            int size = ThriftWire.openMap(field, sink);
            int entries = 0;
            boolean anyAbsent = false;
            for (int column = 0; column < mapKeys.length; column++) {
                if (row.hasValue(column)) {
                    sink.write(mapKeys[column]);
                    ThriftWire.writeElement(row, column, sink);
                    entries++;
                } else if (!row.isPresent(column)) {
                    anyAbsent = true;
                }
            }
            ThriftWire.fillIn(size, entries, sink);
            return anyAbsent ? Details.absent(row) : List.of();
        }
    }
}
