package io.duckula.serializer.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.plugin.ByteSink;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes the rows of one table as JSON objects, with the column names encoded once. Absent columns are left out. */
final class RowObject {
    /** Each is a comma, the quoted name and a colon. */
    private final byte[][] members;

    private final ValueWriter[] writers;

    /** Where each member of the last old image lies in the sink, and where the last one ends. */
    private final int[] memberStarts;

    RowObject(Table table, Function<Column, ValueWriter> forms) {
        this(table, forms, Column::name);
    }

    RowObject(Table table, Function<Column, ValueWriter> forms, Function<Column, String> names) {
        members = table.columns().stream()
                .map(column -> ("," + JsonBytes.quote(names.apply(column)) + ":").getBytes(UTF_8))
                .toArray(byte[][]::new);
        writers = table.columns().stream().map(forms).toArray(ValueWriter[]::new);
        memberStarts = new int[members.length + 1];
    }

    /** Writes null if there is no row. */
    void write(@Nullable Row row, ByteSink sink) {
        if (row == null) {
            JsonBytes.writeNull(sink);
            return;
        }
        int start = sink.size();
        for (int column = 0; column < members.length; column++) {
            writeMember(row, column, sink);
        }
        enclose(start, sink);
    }

    /** Writes a change's old image, then {@code between}, then its new image. */
    void writeImages(Change change, byte[] between, ByteSink sink) {
        Row before = change.before();
        Row after = change.after();
        if (before != null && after != null) {
            writeUpdate(before, between, after, sink);
        } else {
            write(before, sink);
            sink.write(between);
            write(after, sink);
        }
    }

    /** Most columns stay the same, and are encoded once. */
    private void writeUpdate(Row before, byte[] between, Row after, ByteSink sink) {
        int start = sink.size();
        for (int column = 0; column < members.length; column++) {
            memberStarts[column] = sink.size();
            writeMember(before, column, sink);
        }
        memberStarts[members.length] = sink.size();
        // The brace waits until the first member has been copied with its comma.
        if (sink.size() == start) {
            sink.writeByte('{');
        }
        sink.writeByte('}');
        sink.write(between);

        int afterStart = sink.size();
        int sameFrom = 0;
        for (int column = 0; column < members.length; column++) {
            if (!before.sameValue(column, after)) {
                repeatMembers(sameFrom, column, sink);
                writeMember(after, column, sink);
                sameFrom = column + 1;
            }
        }
        repeatMembers(sameFrom, members.length, sink);
        enclose(afterStart, sink);
        sink.array()[start] = '{';
    }

    private void repeatMembers(int fromColumn, int toColumn, ByteSink sink) {
        sink.write(sink.array(), memberStarts[fromColumn], memberStarts[toColumn] - memberStarts[fromColumn]);
    }

    /** Leaves out the columns that are NULL. */
    void writeValues(Row row, ByteSink sink) {
        int start = sink.size();
        for (int column = 0; column < members.length; column++) {
            if (row.hasValue(column)) {
                writeMember(row, column, sink);
            }
        }
        enclose(start, sink);
    }

    /**
     * Writes the old values of the columns that an update changed, and returns true. If that would pass off a column that
     * the old image lacks as unchanged, it writes all that this image has, and returns false.
     */
    boolean writeOld(Change update, ByteSink sink) {
        Row before = update.before();
        Row after = update.row();
        int start = sink.size();
        if (before == null) {
            enclose(start, sink);
            return false;
        }
        for (int column = 0; column < members.length; column++) {
            if (!before.isPresent(column) && after.isPresent(column)) {
                sink.setSize(start);
                write(before, sink);
                return false;
            }
            if (!before.sameValue(column, after)) {
                writeMember(before, column, sink);
            }
        }
        enclose(start, sink);
        return true;
    }

    /** Writes the key columns as members, each after a comma. */
    void writeKeyMembers(Row row, ByteSink sink) {
        List<Integer> key = row.table().key();
        for (int i = 0; i < key.size(); i++) {
            writeMember(row, key.get(i), sink);
        }
    }

    private void writeMember(Row row, int column, ByteSink sink) {
        if (row.hasValue(column)) {
            sink.write(members[column]);
            writers[column].write(row, column, sink);
        } else if (row.isPresent(column)) {
            sink.write(members[column]);
            JsonBytes.writeNull(sink);
        }
    }

    /** Makes an object of the members written since {@code start}. The brace takes the place of the first comma. */
    static void enclose(int start, ByteSink sink) {
        if (sink.size() == start) {
            sink.writeByte('{');
        } else {
            sink.array()[start] = '{';
        }
        sink.writeByte('}');
    }
}
