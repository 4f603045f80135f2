package io.duckula.serializer.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.client.EventReader;
import io.duckula.format.BufferedSerializer;
import io.duckula.format.Encoded;
import io.duckula.format.OriginBytes;
import io.duckula.plugin.ByteSink;
import io.duckula.plugin.Options;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.change.TableCache;
import io.duckula.plugin.serializer.Message;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;

/** The format {@code maxwell}, with Maxwell's record key. */
final class MaxwellSerializer extends BufferedSerializer {
    private static final byte[] INSERT = ",\"type\":\"insert\"".getBytes(UTF_8);
    private static final byte[] UPDATE = ",\"type\":\"update\"".getBytes(UTF_8);
    private static final byte[] DELETE = ",\"type\":\"delete\"".getBytes(UTF_8);
    private static final byte[] OLD = ",\"old\":".getBytes(UTF_8);

    private final TableCache<Layout> layouts;
    private final OriginBytes originMembers = new OriginBytes(MaxwellSerializer::writeOrigin);
    private final ByteSink key = new ByteSink();

    MaxwellSerializer(Options options) {
        super("maxwell", EventReader::maxwell);
        boolean nested = !MaxwellValues.NESTED.isOther(options);
        layouts = new TableCache<>(table -> new Layout(table, new MaxwellValues(table, nested), options));
    }

    @Override
    protected void encode(Change change, ByteSink sink) {
        byte[] type = switch (change.operation()) {
            case INSERT, READ -> INSERT;
            case UPDATE -> UPDATE;
            case DELETE -> DELETE;
            case DDL -> throw noFormForDdl();
        };
        Layout layout = layouts.get(change.table());
        sink.write(layout.opening);
        sink.write(type);
        originMembers.write(change.origin(), sink);
        sink.write(layout.upToData);
        layout.rows.write(change.row(), sink);
        boolean oldIsAll = false;
        if (change.operation() == Operation.UPDATE) {
            sink.write(OLD);
            oldIsAll = !layout.rows.writeOld(change, sink);
        }
        layout.hints.write(change, oldIsAll, sink);
        sink.writeByte('}');
    }

    @Override
    protected void emit(Change change, byte[] value, Consumer<Message> output) {
        Layout layout = layouts.get(change.table());
        key.clear();
        key.write(layout.opening);
        if (change.table().key().isEmpty()) {
            // A key of its own keeps compaction from dropping the row.
            key.writeUtf8(",\"_uuid\":\"" + UUID.randomUUID() + "\"");
        }
        layout.keys.writeKeyMembers(change.row(), key);
        key.writeByte('}');
        output.accept(Message.of(key.toByteArray(), value, Map.of()));
    }

    private static void writeOrigin(Origin origin, ByteSink sink) {
        sink.writeUtf8(",\"ts\":");
        sink.writeDecimal(Math.floorDiv(origin.commitTimeMillis(), 1000));
        if (!origin.transactionId().isEmpty()) {
            sink.writeUtf8(",\"gtid\":");
            JsonBytes.writeString(origin.transactionId(), sink);
        }
    }

    /** What all the messages of one table share. */
    private static final class Layout {
        final byte[] opening;
        final byte[] upToData;
        final RowObject rows;
        final RowObject keys;
        final HintsMember hints;

        Layout(Table table, MaxwellValues values, Options options) {
            opening = ("{\"database\":" + JsonBytes.quote(table.database()) + ",\"table\":"
                            + JsonBytes.quote(table.name()))
                    .getBytes(UTF_8);
            upToData = Encoded.of(sink -> {
                sink.writeUtf8(",\"primary_key_columns\":");
                JsonBytes.writeKeyNames(table, sink);
                sink.writeUtf8(",\"data\":");
            });
            rows = new RowObject(table, ValueWriter.withZeroDates(options, values::form));
            keys = new RowObject(
                    table, values::form, column -> "pk." + column.name().toLowerCase(Locale.ROOT));
            hints = new HintsMember(table, values::needsType, List.of());
        }
    }
}
