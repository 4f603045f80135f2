package io.duckula.format.protobuf;

import io.duckula.client.protobuf.Duckula2.DuckulaEvent;
import io.duckula.client.protobuf.Duckula2.TableDetails;
import io.duckula.format.Details;
import io.duckula.format.Encoded;
import io.duckula.format.TypeCodes;
import io.duckula.plugin.ByteSink;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The parts of a message that depend only on the table, encoded once. Not thread-safe. */
public final class TableFields {
    private static final int MAP_KEY = 1;
    private static final int MAP_VALUE = 2;

    /** The fields db and tb. */
    public final byte[] names;

    /** The fields colNum, cols and colsType. */
    public final byte[] columns;

    /** The field details; empty if a reader would assume the same without it. */
    public final byte[] details;

    private final byte[][] mapKeys;

    /** Where each column's entry of the image that was last written starts in the sink, and where the last one ends. */
    private final int[] entryStarts;

    public TableFields(Table table) {
        names = Encoded.of(sink -> {
            Wire.writeString(DuckulaEvent.DB_FIELD_NUMBER, table.database(), sink);
            Wire.writeString(DuckulaEvent.TB_FIELD_NUMBER, table.name(), sink);
        });
        columns = Encoded.of(sink -> writeColumns(table.columns(), sink));
        details = Encoded.of(sink -> writeDetails(Details.of(table), sink));
        mapKeys = table.columns().stream()
                .map(column -> Encoded.of(sink -> Wire.writeElement(MAP_KEY, column.name(), sink)))
                .toArray(byte[][]::new);
        entryStarts = new int[mapKeys.length + 1];
    }

    /** Writes a map entry for each column that has a value, and returns whether any column is absent. */
    public boolean writeImage(int field, Row row, ByteSink sink) {
        boolean anyAbsent = false;
        for (int column = 0; column < mapKeys.length; column++) {
            entryStarts[column] = sink.size();
            anyAbsent |= writeEntry(field, row, column, sink);
        }
        entryStarts[mapKeys.length] = sink.size();
        return anyAbsent;
    }

    /** As {@link #writeImage}, for an update whose old image was written last: what stays the same is copied from it. */
    boolean writeNewImage(int field, Row before, Row after, ByteSink sink) {
        boolean anyAbsent = false;
        for (int column = 0; column < mapKeys.length; column++) {
            if (before.hasValue(column) && before.sameValue(column, after)) {
                Wire.repeatAs(field, entryStarts[column], entryStarts[column + 1], sink);
            } else {
                anyAbsent |= writeEntry(field, after, column, sink);
            }
        }
        return anyAbsent;
    }

    /** Returns whether the column is absent. */
    private boolean writeEntry(int field, Row row, int column, ByteSink sink) {
        if (!row.hasValue(column)) {
            return !row.isPresent(column);
        }
        int entry = Wire.open(field, sink);
        sink.write(mapKeys[column]);
        int value = Wire.open(MAP_VALUE, sink);
        row.writeText(column, sink);
        Wire.close(value, sink);
        Wire.close(entry, sink);
        return false;
    }

    /** Writes the fields from 101 up, which the dialects number alike. An image is given only if it lacks columns. */
    public static void writeGaps(@Nullable Row before, @Nullable Row after, boolean emptyBefore, ByteSink sink) {
        if (before != null) {
            Wire.writePacked(DuckulaEvent.ABSENTBEFORE_FIELD_NUMBER, Details.absent(before), sink);
        }
        if (after != null) {
            Wire.writePacked(DuckulaEvent.ABSENTAFTER_FIELD_NUMBER, Details.absent(after), sink);
        }
        Wire.writeNumber(DuckulaEvent.EMPTYBEFORE_FIELD_NUMBER, emptyBefore ? 1 : 0, sink);
    }

    private static void writeColumns(List<Column> columns, ByteSink sink) {
        Wire.writeNumber(DuckulaEvent.COLNUM_FIELD_NUMBER, columns.size(), sink);
        columns.forEach(column -> Wire.writeElement(DuckulaEvent.COLS_FIELD_NUMBER, column.name(), sink));
        Wire.writePacked(
                DuckulaEvent.COLSTYPE_FIELD_NUMBER,
                columns.stream().map(TypeCodes::of).toList(),
                sink);
    }

    private static void writeDetails(Details details, ByteSink sink) {
        if (!details.areImplied()) {
            int start = Wire.open(DuckulaEvent.DETAILS_FIELD_NUMBER, sink);
            Wire.writePacked(TableDetails.KEYCOLS_FIELD_NUMBER, details.key(), sink);
            Wire.writePacked(TableDetails.UNSIGNEDCOLS_FIELD_NUMBER, details.unsigned(), sink);
            Wire.writePacked(TableDetails.TEXTCOLS_FIELD_NUMBER, details.text(), sink);
            Wire.writePacked(TableDetails.BINARYCOLS_FIELD_NUMBER, details.binary(), sink);
            Wire.writeString(TableDetails.TIMEZONE_FIELD_NUMBER, details.timeZone(), sink);
            Wire.close(start, sink);
        }
    }
}
