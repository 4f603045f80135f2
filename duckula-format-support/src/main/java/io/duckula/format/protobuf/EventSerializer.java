package io.duckula.format.protobuf;

import io.duckula.client.EventReader;
import io.duckula.client.protobuf.Duckula2.DuckulaEvent;
import io.duckula.format.BufferedSerializer;
import io.duckula.format.Details;
import io.duckula.format.OriginBytes;
import io.duckula.format.TypeCodes;
import io.duckula.plugin.ByteSink;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.TableCache;
import io.duckula.plugin.serializer.Message;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Writes duckula 2's event, whose layout protobuf 2 and 3 share. It writes the very bytes that the generated classes would:
 * fields by rising number.
 */
public final class EventSerializer extends BufferedSerializer {
    private final TableCache<TableFields> tables = new TableCache<>(TableFields::new);
    private final OriginBytes gtid = new OriginBytes(
            (origin, sink) -> Wire.writeString(DuckulaEvent.GTID_FIELD_NUMBER, Details.gtid(origin), sink));
    private final boolean explicitOperation;
    private @Nullable EventViews views;

    private EventSerializer(String format, Supplier<EventReader> readers, boolean explicitOperation) {
        super(format, readers);
        this.explicitOperation = explicitOperation;
    }

    public static EventSerializer protobuf3() {
        return new EventSerializer("protobuf3", EventReader::protobuf3, false);
    }

    /** The operation is a required field there, so an insert has it too. */
    public static EventSerializer protobuf2() {
        return new EventSerializer("protobuf2", EventReader::protobuf2, true);
    }

    @Override
    public void read(Message message, Consumer<Change> output) {
        if (views == null) {
            views = new EventViews(super::read);
        }
        views.read(message, output);
    }

    @Override
    protected void encode(Change change, ByteSink sink) {
        int operation = TypeCodes.of(change.operation());
        TableFields table = tables.get(change.table());
        sink.write(table.names);
        if (explicitOperation || operation != 0) {
            Wire.writeExplicitNumber(DuckulaEvent.OPTTYPE_FIELD_NUMBER, operation, sink);
        }
        gtid.write(change.origin(), sink);
        sink.write(table.columns);

        Row before = change.before();
        Row after = change.after();
        int beforeStart = sink.size();
        boolean absentBefore = before != null && table.writeImage(DuckulaEvent.BEFORE_FIELD_NUMBER, before, sink);
        boolean emptyBefore = before != null && after != null && sink.size() == beforeStart;
        boolean absentAfter = after != null
                && (before == null
                        ? table.writeImage(DuckulaEvent.AFTER_FIELD_NUMBER, after, sink)
                        : table.writeNewImage(DuckulaEvent.AFTER_FIELD_NUMBER, before, after, sink));

        Wire.writeNumber(DuckulaEvent.ISERROR_FIELD_NUMBER, change.needsLookup() ? 1 : 0, sink);
        Wire.writeNumber(
                DuckulaEvent.COMMITTIME_FIELD_NUMBER,
                Math.floorDiv(change.origin().commitTimeMillis(), 1000),
                sink);
        sink.write(table.details);
        TableFields.writeGaps(absentBefore ? before : null, absentAfter ? after : null, emptyBefore, sink);
    }
}
