package io.duckula.client;

import io.duckula.client.protobuf.Duckula2.DuckulaEventIdempotent;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads duckula 2's keys-only messages. */
final class KeysOnlyReader implements EventReader {
    private static final Set<SqlType> MAY_BE_EMPTY =
            Set.of(SqlType.CHAR, SqlType.VARCHAR, SqlType.BLOB, SqlType.UNKNOWN);

    @Override
    public List<Event> read(byte[] value) {
        DuckulaEventIdempotent message = ProtobufParts.parse(DuckulaEventIdempotent.parser(), value);
        Event.Operation operation = CodedParts.operation(message.getOptTypeValue());
        List<EventColumn> columns = CodedParts.columns(message.getKeyNamesList(), message.getKeyTypesValueList());
        List<Integer> key = IntStream.range(0, columns.size()).boxed().toList();
        EventTable table = CodedParts.table(message.getDb(), message.getTb(), columns, key, ZoneOffset.UTC);
        Instant commitTime = Parts.commitTime(message.getCommitTime(), TimeUnit.SECONDS);
        boolean isDelete = operation == Event.Operation.DELETE;
        return message.getValuesList().stream()
                .map(element -> row(table, element.getKeyValuesList()))
                .<Event>map(row -> new PlainEvent(
                        operation, table, isDelete ? row : null, isDelete ? null : row, null, commitTime, "", "", true))
                .toList();
    }

    private static EventRow row(EventTable table, List<String> keyValues) {
        if (keyValues.size() != table.key().size()) {
            throw CodedParts.misfit("a key has " + keyValues.size() + " values for "
                    + table.key().size() + " columns");
        }
        Map<String, @Nullable String> values = new LinkedHashMap<>();
        for (int i = 0; i < keyValues.size(); i++) {
            // The layout has no NULL, and the empty text stands for it where that cannot be a value.
            boolean isNull = keyValues.get(i).isEmpty()
                    && !MAY_BE_EMPTY.contains(table.columns().get(i).type());
            values.put(table.key().get(i), isNull ? null : keyValues.get(i));
        }
        return new EventRow(table, values);
    }
}
