package io.duckula.client;

import io.duckula.client.protobuf.Duckula3.DuckulaEvent;
import io.duckula.client.protobuf.Duckula3.DuckulaEventItem;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Reads duckula 3's dialect. */
final class Duckula3Reader implements EventReader {
    @Override
    public List<Event> read(byte[] value) {
        DuckulaEvent message = ProtobufParts.parse(DuckulaEvent.parser(), value);
        Event.Operation operation = CodedParts.operation(message.getOptTypeValue());
        EventTable table = table(message);
        if (message.getItemsCount() == 0) {
            throw CodedParts.misfit("it has no row");
        }
        Parts.checkSize(
                message.getItemsCount(), table.columns().size() + table.key().size(), value);
        Stamp stamp = new Stamp(
                Instant.ofEpochMilli(message.getCommitTime()),
                CodedParts.ownGtid(message.getGtid()),
                message.getIsError());
        return message.getItemsList().stream()
                .map(item -> images(item).event(operation, table, stamp))
                .toList();
    }

    private static EventTable table(DuckulaEvent message) {
        List<EventColumn> columns = CodedParts.columns(message.getColsList(), message.getColsTypeValueList());
        Set<String> own = new HashSet<>(message.getColsList());
        for (EventColumn added : CodedParts.columns(message.getAddColNamesList(), message.getAddColTypesValueList())) {
            if (!own.contains(added.name())) {
                columns.add(added);
            }
        }
        return details(message).table(message.getDb(), message.getTb(), columns);
    }

    private static CodedDetails details(DuckulaEvent message) {
        if (message.hasDetails()) {
            return ProtobufParts.details(message.getDetails());
        }
        return message.getKeyindexsCount() == 0 ? CodedDetails.IMPLIED : CodedDetails.ofKey(message.getKeyindexsList());
    }

    private static CodedImages images(DuckulaEventItem item) {
        return new CodedImages(
                item.getBeforeMap(),
                item.getAfterMap(),
                item.getAbsentBeforeList(),
                item.getAbsentAfterList(),
                item.getEmptyBefore());
    }
}
