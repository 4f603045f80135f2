package io.duckula.serializer.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.client.EventReader;
import io.duckula.format.BufferedSerializer;
import io.duckula.format.Encoded;
import io.duckula.format.OriginBytes;
import io.duckula.plugin.ByteSink;
import io.duckula.plugin.Options;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.SchemaChange;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.change.TableCache;
import io.duckula.plugin.serializer.Message;
import java.time.Clock;
import java.util.function.Consumer;
import java.util.function.Function;

/** The format {@code canal}: canal's flat message, with one row each. */
final class CanalSerializer extends BufferedSerializer {
    private static final byte[] DATA = "{\"data\":[".getBytes(UTF_8);
    private static final byte[] OLD = "],\"old\":[".getBytes(UTF_8);
    private static final byte[] NO_OLD = "],\"old\":null".getBytes(UTF_8);
    private static final byte[] INSERT = ",\"type\":\"INSERT\"".getBytes(UTF_8);
    private static final byte[] UPDATE = "],\"type\":\"UPDATE\"".getBytes(UTF_8);
    private static final byte[] DELETE = ",\"type\":\"DELETE\"".getBytes(UTF_8);
    private static final byte[] ID = ",\"id\":".getBytes(UTF_8);
    private static final byte[] TS = ",\"ts\":".getBytes(UTF_8);

    /** What all the row messages of one table share. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Layout(RowObject rows, byte[] description, HintsMember hints) {}

    private final TableCache<Layout> layouts = new TableCache<>(this::layout);
    private final OriginBytes originMembers = new OriginBytes(CanalSerializer::writeOrigin);
    private final CanalColumns columns;
    private final Function<Column, ValueWriter> forms;
    private final Clock clock;
    private long messageCount;

    CanalSerializer(Options options, Clock clock) {
        super("canal", EventReader::canal);
        this.columns = new CanalColumns(options);
        this.forms = ValueWriter.withZeroDates(options, columns::form);
        this.clock = clock;
    }

    @Override
    protected void encode(Change change, ByteSink sink) {
        SchemaChange schemaChange = change.schemaChange();
        if (schemaChange == null) {
            writeRow(change, sink);
        } else {
            writeDdl(change.table(), schemaChange, sink);
        }
        originMembers.write(change.origin(), sink);
        sink.write(ID);
        sink.writeDecimal(++messageCount);
        sink.write(TS);
        sink.writeDecimal(clock.millis());
        sink.writeByte('}');
    }

    /** Flink fails on most DDL, so it is sent only where a rule asks for it, whatever the receiver takes. */
    @Override
    protected void emit(Change change, byte[] value, Consumer<Message> output) {
        if (change.operation() != Operation.DDL
                || Boolean.parseBoolean(change.table().rule().item("ddl"))) {
            super.emit(change, value, output);
        }
    }

    private void writeRow(Change change, ByteSink sink) {
        Layout layout = layouts.get(change.table());
        sink.write(DATA);
        layout.rows().write(change.row(), sink);
        boolean oldIsAll = false;
        if (change.operation() == Operation.UPDATE) {
            sink.write(OLD);
            oldIsAll = !layout.rows().writeOld(change, sink);
            sink.write(UPDATE);
        } else {
            sink.write(NO_OLD);
            sink.write(change.operation() == Operation.DELETE ? DELETE : INSERT);
        }
        sink.write(layout.description());
        layout.hints().write(change, oldIsAll, sink);
    }

    private static void writeDdl(Table table, SchemaChange schemaChange, ByteSink sink) {
        Table renamedTo = schemaChange.renamedTo();
        SchemaChange.Kind kind = schemaChange.kind();
        sink.writeUtf8("{\"data\":null,\"old\":null,\"type\":");
        JsonBytes.writeString(kind == SchemaChange.Kind.DROP ? "ERASE" : kind.name(), sink);
        sink.writeUtf8("," + name(renamedTo == null ? table : renamedTo));
        sink.writeUtf8(",\"isDdl\":true,\"mysqlType\":null,\"sqlType\":null,\"pkNames\":null,\"sql\":");
        JsonBytes.writeString(schemaChange.sql(), sink);
        if (renamedTo != null) {
            sink.writeUtf8(",\"duckula\":{\"renamedFrom\":{" + name(table) + "}}");
        }
    }

    private static void writeOrigin(Origin origin, ByteSink sink) {
        sink.writeUtf8(",\"es\":");
        sink.writeDecimal(origin.commitTimeMillis());
        sink.writeUtf8(",\"gtid\":");
        JsonBytes.writeString(origin.transactionId(), sink);
    }

    private static String name(Table table) {
        return "\"database\":" + JsonBytes.quote(table.database()) + ",\"table\":" + JsonBytes.quote(table.name());
    }

    private Layout layout(Table table) {
        byte[] description = Encoded.of(sink -> {
            sink.writeUtf8("," + name(table) + ",\"isDdl\":false,\"sql\":\"\",\"mysqlType\":"
                    + columns.mysqlTypes(table) + ",\"sqlType\":" + columns.sqlTypes(table) + ",\"pkNames\":");
            if (table.key().isEmpty()) {
                JsonBytes.writeNull(sink);
            } else {
                JsonBytes.writeKeyNames(table, sink);
            }
        });
        return new Layout(
                new RowObject(table, forms),
                description,
                new HintsMember(table, column -> false, columns.flags(table)));
    }
}
