package io.duckula.serializer.protobuf3;

import static java.util.Objects.requireNonNull;

import io.duckula.client.EventReader;
import io.duckula.client.protobuf.Duckula2.DuckulaEvent;
import io.duckula.client.protobuf.Duckula2.OptType;
import io.duckula.format.ChangeReader;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.ByteSink;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.TableCache;
import io.duckula.plugin.serializer.Message;
import io.duckula.plugin.serializer.Serializer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The format {@code protobuf3}. It writes the very bytes that the generated classes would: fields by rising number. */
final class Protobuf3Serializer implements Serializer {
    private final TableCache<TableFields> tables = new TableCache<>(TableFields::new);
    private final ByteSink sink = new ByteSink();
    private final ByteSink gtidField = new ByteSink();
    private @Nullable Origin gtidOrigin;
    private @Nullable ChangeReader reader;

    @Override
    public void write(Change change, Consumer<Message> output) {
        byte[] event;
        try {
            writeEvent(change);
            event = sink.toByteArray();
        } finally {
            // Before the message goes on, so that a huge row is not held twice while the output blocks.
            sink.clear();
        }
        output.accept(Message.of(event));
    }

    private void writeEvent(Change change) {
        TableFields table = tables.get(change.table());
        sink.write(table.names);
        Wire.writeNumber(DuckulaEvent.OPTTYPE_FIELD_NUMBER, optType(change.operation()), sink);
        writeGtid(change.origin());
        sink.write(table.columns);

        Row before = change.before();
        Row after = change.after();
        int beforeStart = sink.size();
        boolean absentBefore = before != null && table.writeImage(DuckulaEvent.BEFORE_FIELD_NUMBER, before, sink);
        boolean emptyBefore = before != null && after != null && sink.size() == beforeStart;
        boolean absentAfter = after != null && table.writeImage(DuckulaEvent.AFTER_FIELD_NUMBER, after, sink);

        Wire.writeNumber(DuckulaEvent.ISERROR_FIELD_NUMBER, change.needsLookup() ? 1 : 0, sink);
        Wire.writeNumber(
                DuckulaEvent.COMMITTIME_FIELD_NUMBER,
                Math.floorDiv(change.origin().commitTimeMillis(), 1000),
                sink);
        sink.write(table.details);
        if (absentBefore) {
            writeAbsent(DuckulaEvent.ABSENTBEFORE_FIELD_NUMBER, requireNonNull(before));
        }
        if (absentAfter) {
            writeAbsent(DuckulaEvent.ABSENTAFTER_FIELD_NUMBER, requireNonNull(after));
        }
        Wire.writeNumber(DuckulaEvent.EMPTYBEFORE_FIELD_NUMBER, emptyBefore ? 1 : 0, sink);
    }

    static int optType(Operation operation) {
        return switch (operation) {
            case INSERT, READ -> OptType.insert_VALUE;
            case DELETE -> OptType.delete_VALUE;
            case UPDATE -> OptType.update_VALUE;
            case DDL ->
                throw new BadRowException("The format protobuf3 has no form for DDL.", "Use the serializer json.");
        };
    }

    @SuppressWarnings("ReferenceEquality") // An equal origin is merely encoded again; comparing it would cost as much.
    private void writeGtid(Origin origin) {
        if (origin != gtidOrigin) {
            String own = origin.transactionId();
            String others = own.isEmpty() ? null : origin.attribute("otherGtids");
            gtidField.clear();
            Wire.writeString(
                    DuckulaEvent.GTID_FIELD_NUMBER,
                    others == null || others.isEmpty() ? own : own + "," + others,
                    gtidField);
            gtidOrigin = origin;
        }
        sink.write(gtidField.array(), 0, gtidField.size());
    }

    private void writeAbsent(int field, Row row) {
        IntStream columns = IntStream.range(0, row.table().columns().size());
        Wire.writePacked(
                field, columns.filter(column -> !row.isPresent(column)).boxed().toList(), sink);
    }

    @Override
    public void read(Message message, Consumer<Change> output) {
        if (reader == null) {
            // Made on first use, so that a job that only writes never loads protobuf.
            reader = new ChangeReader("protobuf3", EventReader.protobuf3());
        }
        reader.read(message, output);
    }
}
