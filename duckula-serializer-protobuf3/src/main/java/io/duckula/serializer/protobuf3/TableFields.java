package io.duckula.serializer.protobuf3;

import io.duckula.client.protobuf.Duckula2.DuckulaEvent;
import io.duckula.client.protobuf.Duckula2.TableDetails;
import io.duckula.plugin.ByteSink;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The parts of a message that depend only on the table, encoded once. */
final class TableFields {
    private static final int MAP_KEY = 1;
    private static final int MAP_VALUE = 2;
    private static final Set<ColumnType> ZONED = Set.of(ColumnType.DATE, ColumnType.DATETIME, ColumnType.TIMESTAMP);

    /** The fields db and tb. */
    final byte[] names;

    /** The fields colNum, cols and colsType. */
    final byte[] columns;

    /** The field details; empty if a reader would assume the same without it. */
    final byte[] details;

    private final byte[][] mapKeys;

    TableFields(Table table) {
        names = encode(sink -> {
            Wire.writeString(DuckulaEvent.DB_FIELD_NUMBER, table.database(), sink);
            Wire.writeString(DuckulaEvent.TB_FIELD_NUMBER, table.name(), sink);
        });
        columns = encode(sink -> writeColumns(table.columns(), sink));
        details = encode(sink -> writeDetails(table, sink));
        mapKeys = table.columns().stream()
                .map(column -> encode(sink -> Wire.writeElement(MAP_KEY, column.name(), sink)))
                .toArray(byte[][]::new);
    }

    /** Writes a map entry for each column that has a value, and returns whether any column is absent. */
    boolean writeImage(int field, Row row, ByteSink sink) {
        boolean anyAbsent = false;
        for (int column = 0; column < mapKeys.length; column++) {
            if (row.hasValue(column)) {
                int entry = Wire.open(field, sink);
                sink.write(mapKeys[column]);
                int value = Wire.open(MAP_VALUE, sink);
                row.writeText(column, sink);
                Wire.close(value, sink);
                Wire.close(entry, sink);
            } else if (!row.isPresent(column)) {
                anyAbsent = true;
            }
        }
        return anyAbsent;
    }

    private static void writeColumns(List<Column> columns, ByteSink sink) {
        Wire.writeNumber(DuckulaEvent.COLNUM_FIELD_NUMBER, columns.size(), sink);
        columns.forEach(column -> Wire.writeElement(DuckulaEvent.COLS_FIELD_NUMBER, column.name(), sink));
        Wire.writePacked(
                DuckulaEvent.COLSTYPE_FIELD_NUMBER,
                columns.stream().map(TypeCodes::of).toList(),
                sink);
    }

    private static void writeDetails(Table table, ByteSink sink) {
        byte[] besideKey = encode(rest -> writeDetailsBesideKey(table, rest));
        if (besideKey.length > 0 || !table.key().equals(List.of(0))) {
            int start = Wire.open(DuckulaEvent.DETAILS_FIELD_NUMBER, sink);
            Wire.writePacked(TableDetails.KEYCOLS_FIELD_NUMBER, table.key(), sink);
            sink.write(besideKey);
            Wire.close(start, sink);
        }
    }

    private static void writeDetailsBesideKey(Table table, ByteSink sink) {
        Predicate<Column> binary = column -> column.type().isBinary();
        Predicate<Column> looksBinary = column -> TypeCodes.impliesBase64(TypeCodes.of(column));
        Wire.writePacked(TableDetails.UNSIGNEDCOLS_FIELD_NUMBER, positions(table, Column::unsigned), sink);
        Wire.writePacked(TableDetails.TEXTCOLS_FIELD_NUMBER, positions(table, looksBinary.and(binary.negate())), sink);
        Wire.writePacked(
                TableDetails.BINARYCOLS_FIELD_NUMBER, positions(table, binary.and(looksBinary.negate())), sink);
        boolean zoned = table.columns().stream().anyMatch(column -> ZONED.contains(column.type()));
        if (zoned && !table.zone().normalized().equals(ZoneOffset.UTC)) {
            Wire.writeString(TableDetails.TIMEZONE_FIELD_NUMBER, table.zone().getId(), sink);
        }
    }

    private static List<Integer> positions(Table table, Predicate<Column> test) {
        return IntStream.range(0, table.columns().size())
                .filter(position -> test.test(table.columns().get(position)))
                .boxed()
                .toList();
    }

    private static byte[] encode(Consumer<ByteSink> writer) {
        ByteSink sink = new ByteSink();
        writer.accept(sink);
        return sink.toByteArray();
    }
}
