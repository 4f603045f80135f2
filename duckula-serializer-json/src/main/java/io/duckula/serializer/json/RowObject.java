package io.duckula.serializer.json;

import io.duckula.plugin.ByteSink;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the rows of one table as JSON objects, with the column names encoded once. */
final class RowObject {
    /** Each is a comma, the quoted name and a colon. */
    private final byte[][] members;

    private final boolean[] numeric;

    RowObject(Table table) {
        List<Column> columns = table.columns();
        members = new byte[columns.size()][];
        numeric = new boolean[columns.size()];
        ByteSink sink = new ByteSink();
        for (int i = 0; i < members.length; i++) {
            sink.clear();
            sink.writeByte(',');
            JsonBytes.writeString(columns.get(i).name(), sink);
            sink.writeByte(':');
            members[i] = sink.toByteArray();
            ColumnType type = columns.get(i).type();
            numeric[i] = type.isIntegral() || type == ColumnType.FLOAT || type == ColumnType.DOUBLE;
        }
    }

    /** Writes the columns that are present, or null if there is no row. */
    void write(@Nullable Row row, ByteSink sink) {
        if (row == null) {
            JsonBytes.writeNull(sink);
            return;
        }
        int start = sink.size();
        for (int column = 0; column < members.length; column++) {
            if (row.hasValue(column)) {
                sink.write(members[column]);
                if (numeric[column]) {
                    JsonBytes.writeNumber(row, column, sink);
                } else {
                    JsonBytes.writeString(row, column, sink);
                }
            } else if (row.isPresent(column)) {
                sink.write(members[column]);
                JsonBytes.writeNull(sink);
            }
        }
        if (sink.size() == start) {
            sink.writeByte('{');
        } else {
            // The brace takes the place of the first member's comma.
            sink.array()[start] = '{';
        }
        sink.writeByte('}');
    }
}
