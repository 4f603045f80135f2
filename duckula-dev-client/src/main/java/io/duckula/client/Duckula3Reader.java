package io.duckula.client;

import io.duckula.client.protobuf.Duckula3.DuckulaEvent;
import io.duckula.client.protobuf.Duckula3.DuckulaEventItem;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Reads duckula 3's dialect. */
final class Duckula3Reader implements EventReader {
    @Override
    public List<Event> read(byte[] value) {
        DuckulaEvent message = ProtobufParts.parse(DuckulaEvent.parser(), value);
        EventTable table = table(message);
        if (message.getItemsCount() == 0) {
            throw ProtobufParts.misfit("it has no row");
        }
        return message.getItemsList().stream()
                .map(item -> event(message, table, item))
                .toList();
    }

    private static EventTable table(DuckulaEvent message) {
        List<EventColumn> columns = ProtobufParts.columns(message.getColsList(), message.getColsTypeValueList());
        for (EventColumn added :
                ProtobufParts.columns(message.getAddColNamesList(), message.getAddColTypesValueList())) {
            if (!message.getColsList().contains(added.name())) {
                columns.add(added);
            }
        }
        List<Integer> key = message.getKeyindexsCount() == 0 ? List.of(0) : message.getKeyindexsList();
        return ProtobufParts.table(message.getDb(), message.getTb(), columns, key, ZoneOffset.UTC);
    }

    private static Event event(DuckulaEvent message, EventTable table, DuckulaEventItem item) {
        Event.Operation operation = ProtobufParts.operation(message.getOptType());
        boolean isDelete = operation == Event.Operation.DELETE;
        boolean hasBefore = isDelete || (operation == Event.Operation.UPDATE && item.getBeforeCount() > 0);
        return new PlainEvent(
                operation,
                table,
                hasBefore ? ProtobufParts.row(table, item.getBeforeMap(), List.of()) : null,
                isDelete ? null : ProtobufParts.row(table, item.getAfterMap(), List.of()),
                null,
                ProtobufParts.commitTime(message.getCommitTime(), TimeUnit.MILLISECONDS),
                "",
                ProtobufParts.ownGtid(message.getGtid()),
                message.getIsError());
    }
}
