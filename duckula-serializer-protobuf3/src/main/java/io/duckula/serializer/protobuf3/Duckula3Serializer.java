package io.duckula.serializer.protobuf3;

import io.duckula.client.EventReader;
import io.duckula.client.protobuf.Duckula3.DuckulaEvent;
import io.duckula.client.protobuf.Duckula3.DuckulaEventItem;
import io.duckula.format.BufferedSerializer;
import io.duckula.format.Details;
import io.duckula.format.Encoded;
import io.duckula.format.OriginBytes;
import io.duckula.format.TypeCodes;
import io.duckula.format.protobuf.TableFields;
import io.duckula.format.protobuf.Wire;
import io.duckula.plugin.ByteSink;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.change.TableCache;
import java.util.List;
import java.util.Objects;

/** The format {@code duckula3}: duckula 3's dialect of protobuf 3, with one item per message. */
final class Duckula3Serializer extends BufferedSerializer {
    private final TableCache<Layout> layouts = new TableCache<>(Layout::new);
    private final OriginBytes gtid = new OriginBytes(
            (origin, sink) -> Wire.writeString(DuckulaEvent.GTID_FIELD_NUMBER, Details.gtid(origin), sink));

    Duckula3Serializer() {
        super("duckula3", EventReader::duckula3);
    }

    @Override
    protected void encode(Change change, ByteSink sink) {
        int operation = TypeCodes.of(change.operation());
        Layout layout = layouts.get(change.table());
        sink.write(layout.fields.names);
        Wire.writeNumber(DuckulaEvent.OPTTYPE_FIELD_NUMBER, operation, sink);
        gtid.write(change.origin(), sink);
        sink.write(layout.fields.columns);
        sink.write(layout.key);

        int item = Wire.open(DuckulaEvent.ITEMS_FIELD_NUMBER, sink);
        writeItem(change, layout.fields, sink);
        Wire.close(item, sink);

        Wire.writeNumber(DuckulaEvent.ISERROR_FIELD_NUMBER, change.needsLookup() ? 1 : 0, sink);
        Wire.writeNumber(DuckulaEvent.COMMITTIME_FIELD_NUMBER, change.origin().commitTimeMillis(), sink);
        sink.write(layout.addProp);
        sink.write(layout.fields.details);
    }

    private static void writeItem(Change change, TableFields fields, ByteSink sink) {
        Row before = change.before();
        Row after = change.after();
        int start = sink.size();
        boolean absentBefore = before != null && fields.writeImage(DuckulaEventItem.BEFORE_FIELD_NUMBER, before, sink);
        boolean emptyBefore = before != null && after != null && sink.size() == start;
        boolean absentAfter = after != null && fields.writeImage(DuckulaEventItem.AFTER_FIELD_NUMBER, after, sink);
        Wire.writeNumber(DuckulaEventItem.VERSION_FIELD_NUMBER, change.version(), sink);
        TableFields.writeGaps(absentBefore ? before : null, absentAfter ? after : null, emptyBefore, sink);
    }

    /** The parts of a message that depend only on the table. */
    private static final class Layout {
        final TableFields fields;
        final byte[] key;
        final byte[] addProp;

        Layout(Table table) {
            fields = new TableFields(table);
            // No positions at all mean the first column.
            List<Integer> positions = table.key().equals(List.of(0)) ? List.of() : table.key();
            key = Encoded.of(sink -> Wire.writePacked(DuckulaEvent.KEYINDEXS_FIELD_NUMBER, positions, sink));
            String item = Objects.requireNonNullElse(table.rule().item("addprop"), "");
            addProp = Encoded.of(sink -> Wire.writeString(DuckulaEvent.ADDPROP_FIELD_NUMBER, item, sink));
        }
    }
}
