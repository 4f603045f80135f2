package io.duckula.serializer.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.duckula.client.EventReader;
import io.duckula.format.BufferedSerializer;
import io.duckula.format.OriginBytes;
import io.duckula.plugin.ByteSink;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.SchemaChange;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.change.TableCache;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;

/** The format {@code json}: one object per change, on one line, without a line break. */
final class JsonSerializer extends BufferedSerializer {
    private static final Map<Operation, byte[]> OPENINGS = openings();
    private static final byte[] AFTER = ",\"after\":".getBytes(UTF_8);
    private static final byte[] NEEDS_LOOKUP = ",\"needsLookup\":true".getBytes(UTF_8);

    private final TableCache<Layout> layouts = new TableCache<>(Layout::new);
    private final OriginBytes originMembers = new OriginBytes(new OriginMembers()::write);

    JsonSerializer() {
        super("json", EventReader::json);
    }

    @Override
    protected void encode(Change change, ByteSink sink) {
        sink.write(requireNonNull(OPENINGS.get(change.operation())));
        SchemaChange schemaChange = change.schemaChange();
        if (schemaChange == null) {
            Layout layout = layouts.get(change.table());
            sink.write(layout.upToBefore);
            layout.rows.writeImages(change, AFTER, sink);
        } else {
            writeDdl(change.table(), schemaChange, sink);
        }
        originMembers.write(change.origin(), sink);
        if (change.needsLookup()) {
            sink.write(NEEDS_LOOKUP);
        }
        sink.writeByte('}');
    }

    private static void writeDdl(Table table, SchemaChange schemaChange, ByteSink sink) {
        writeName(table, sink);
        sink.writeUtf8(",\"kind\":");
        JsonBytes.writeString(lowerCase(schemaChange.kind()), sink);
        Table renamedTo = schemaChange.renamedTo();
        if (renamedTo != null) {
            sink.writeUtf8(",\"to\":{");
            writeName(renamedTo, sink);
            sink.writeByte('}');
        }
        sink.writeUtf8(",\"sql\":");
        JsonBytes.writeString(schemaChange.sql(), sink);
    }

    private static void writeName(Table table, ByteSink sink) {
        sink.writeUtf8("\"db\":");
        JsonBytes.writeString(table.database(), sink);
        sink.writeUtf8(",\"table\":");
        JsonBytes.writeString(table.name(), sink);
    }

    private static Map<Operation, byte[]> openings() {
        Map<Operation, byte[]> openings = new EnumMap<>(Operation.class);
        for (Operation operation : Operation.values()) {
            openings.put(operation, ("{\"op\":\"" + lowerCase(operation) + "\",").getBytes(UTF_8));
        }
        return openings;
    }

    private static String lowerCase(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    /** What all the row lines of one table share. */
    private static final class Layout {
        final byte[] upToBefore;
        final RowObject rows;

        Layout(Table table) {
            ByteSink head = new ByteSink();
            writeName(table, head);
            head.writeUtf8(",\"key\":");
            JsonBytes.writeKeyNames(table, head);
            head.writeUtf8(",\"before\":");
            upToBefore = head.toByteArray();
            rows = new RowObject(table, ValueWriter::plain);
        }
    }
}
