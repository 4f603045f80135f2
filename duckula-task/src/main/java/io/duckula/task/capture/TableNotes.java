package io.duckula.task.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.common.source.catalog.TableName;
import io.duckula.plugin.ByteSink;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Some tables with a text for each, as bytes for a spool. */
final class TableNotes {
    private TableNotes() {}

    static void write(Collection<TableName> tables, Function<TableName, String> notes, ByteSink out) {
        writeInt(tables.size(), out);
        for (TableName table : tables) {
            for (String text : List.of(table.database(), table.table(), notes.apply(table))) {
                byte[] bytes = text.getBytes(UTF_8);
                writeInt(bytes.length, out);
                out.write(bytes);
            }
        }
    }

    static Map<TableName, String> read(ByteBuffer in) {
        Map<TableName, String> notes = new HashMap<>();
        for (int left = in.getInt(); left > 0; left--) {
            notes.put(new TableName(readText(in), readText(in)), readText(in));
        }
        return notes;
    }

    private static void writeInt(int value, ByteSink out) {
        out.write(ByteBuffer.allocate(Integer.BYTES).putInt(value).array());
    }

    private static String readText(ByteBuffer in) {
        byte[] bytes = new byte[in.getInt()];
        in.get(bytes);
        return new String(bytes, UTF_8);
    }
}
