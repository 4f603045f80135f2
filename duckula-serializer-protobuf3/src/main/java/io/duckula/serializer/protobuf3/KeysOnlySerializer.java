package io.duckula.serializer.protobuf3;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.client.EventReader;
import io.duckula.client.protobuf.Duckula2.DuckulaEventIdempotent;
import io.duckula.client.protobuf.Duckula2.IdempotentEle;
import io.duckula.format.BufferedSerializer;
import io.duckula.format.TypeCodes;
import io.duckula.format.protobuf.Wire;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.ByteSink;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.change.TableCache;
import io.duckula.plugin.serializer.Message;
import java.time.Clock;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The format {@code protobuf3-keys}: one DuckulaEventIdempotent for each change. It carries the columns of the rule's
 * {@code splitkey}, then the rest of the table's key, so that a reader can always tell which row is meant.
 */
final class KeysOnlySerializer extends BufferedSerializer {
    private static final DateTimeFormatter WALL_CLOCK = DateTimeFormatter.ofPattern("MMddHHmmss", Locale.ROOT);

    private final Clock clock;
    private final TableCache<List<Integer>> carried = new TableCache<>(KeysOnlySerializer::columns);

    KeysOnlySerializer(Clock clock) {
        super("protobuf3-keys", EventReader::protobuf3KeysOnly);
        this.clock = clock;
    }

    @Override
    protected void encode(Change change, ByteSink sink) {
        Table table = change.table();
        List<Integer> columns = carried.get(table);
        Wire.writeString(DuckulaEventIdempotent.DB_FIELD_NUMBER, table.database(), sink);
        Wire.writeString(DuckulaEventIdempotent.TB_FIELD_NUMBER, table.name(), sink);
        Wire.writeNumber(DuckulaEventIdempotent.OPTTYPE_FIELD_NUMBER, TypeCodes.of(change.operation()), sink);
        for (int column : columns) {
            Wire.writeElement(DuckulaEventIdempotent.KEYNAMES_FIELD_NUMBER, table.columnName(column), sink);
        }
        Wire.writePacked(
                DuckulaEventIdempotent.KEYTYPES_FIELD_NUMBER,
                columns.stream().map(table.columns()::get).map(TypeCodes::of).toList(),
                sink);
        int values = Wire.open(DuckulaEventIdempotent.VALUES_FIELD_NUMBER, sink);
        for (int column : columns) {
            Wire.writeElement(IdempotentEle.KEYVALUES_FIELD_NUMBER, text(change.row(), column), sink);
        }
        Wire.close(values, sink);
        Wire.writeNumber(
                DuckulaEventIdempotent.COMMITTIME_FIELD_NUMBER,
                Math.floorDiv(change.origin().commitTimeMillis(), 1000),
                sink);
    }

    @Override
    protected void emit(Change change, byte[] value, Consumer<Message> output) {
        Table table = change.table();
        String key =
                WALL_CLOCK.format(clock.instant().atZone(table.zone())) + "|" + table.database() + "|" + table.name();
        output.accept(Message.of(key.getBytes(UTF_8), value, Map.of()));
    }

    private static String text(Row row, int column) {
        if (!row.isPresent(column)) {
            throw new BadRowException(
                    KeysOnlyCodes.NO_KEY,
                    "The row lacks the column " + row.table().columnName(column)
                            + ", which its keys-only message needs.",
                    "Keep that column in the job's filters.");
        }
        return Objects.requireNonNullElse(row.textOrNull(column), "");
    }

    private static List<Integer> columns(Table table) {
        String splitKey = Objects.requireNonNullElse(table.rule().item("splitkey"), "");
        Stream<Integer> named = splitKey.isBlank()
                ? Stream.empty()
                : Stream.of(splitKey.split(",", -1)).map(name -> table.indexOf(name.strip()));
        List<Integer> columns =
                Stream.concat(named, table.key().stream()).distinct().toList();
        if (columns.isEmpty() || columns.contains(-1)) {
            throw new FatalException(
                    KeysOnlyCodes.NO_KEY,
                    "Cannot send only the keys of " + table.qualifiedName() + ": "
                            + (columns.isEmpty()
                                    ? "it has no key."
                                    : "it lacks a column of the splitkey " + splitKey + "."),
                    "Name columns that identify a row in the rule's splitkey, or use the serializer protobuf3.");
        }
        return columns;
    }
}
