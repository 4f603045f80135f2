package io.duckula.serializer.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.client.EventReader;
import io.duckula.format.BufferedSerializer;
import io.duckula.plugin.ByteSink;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.TableCache;
import org.jspecify.annotations.Nullable;

/** The format {@code plain-json}: duckula 2's bare images, in which every value is a string and NULL is left out. */
final class PlainJsonSerializer extends BufferedSerializer {
    private static final byte[] BEFORE = ",\"before\":".getBytes(UTF_8);
    private static final byte[] AFTER = ",\"after\":".getBytes(UTF_8);

    private final TableCache<RowObject> tables =
            new TableCache<>(table -> new RowObject(table, column -> ValueWriter.STRING));

    PlainJsonSerializer() {
        super("plain-json", EventReader::plainJson);
    }

    @Override
    protected void encode(Change change, ByteSink sink) {
        if (change.operation() == Operation.DDL) {
            throw noFormForDdl();
        }
        RowObject rows = tables.get(change.table());
        int start = sink.size();
        writeImage(BEFORE, rows, change.before(), sink);
        writeImage(AFTER, rows, change.after(), sink);
        RowObject.enclose(start, sink);
    }

    private static void writeImage(byte[] member, RowObject rows, @Nullable Row row, ByteSink sink) {
        if (row != null) {
            sink.write(member);
            rows.writeValues(row, sink);
        }
    }
}
