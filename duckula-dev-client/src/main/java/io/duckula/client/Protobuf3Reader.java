package io.duckula.client;

import io.duckula.client.protobuf.Duckula2.DuckulaEvent;
import io.duckula.client.protobuf.Duckula2.TableDetails;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Reads the format {@code protobuf3}. */
final class Protobuf3Reader implements EventReader {
    private static final TableDetails IMPLIED_DETAILS =
            TableDetails.newBuilder().addKeyCols(0).build();

    @Override
    public List<Event> read(byte[] value) {
        DuckulaEvent message = ProtobufParts.parse(DuckulaEvent.parser(), value);
        Event.Operation operation = ProtobufParts.operation(message.getOptType());
        EventTable table = table(message);
        boolean isDelete = operation == Event.Operation.DELETE;
        // duckula 2 mostly left the old image out of an update.
        boolean hasBefore = isDelete
                || (operation == Event.Operation.UPDATE && (message.getBeforeCount() > 0 || message.getEmptyBefore()));
        if ((!hasBefore && message.getBeforeCount() > 0) || (isDelete && message.getAfterCount() > 0)) {
            throw ProtobufParts.misfit("its images do not fit its operation");
        }
        return List.of(new PlainEvent(
                operation,
                table,
                hasBefore ? ProtobufParts.row(table, message.getBeforeMap(), message.getAbsentBeforeList()) : null,
                isDelete ? null : ProtobufParts.row(table, message.getAfterMap(), message.getAbsentAfterList()),
                null,
                ProtobufParts.commitTime(message.getCommitTime(), TimeUnit.SECONDS),
                "",
                ProtobufParts.ownGtid(message.getGtid()),
                message.getIsError()));
    }

    private static EventTable table(DuckulaEvent message) {
        TableDetails details = message.hasDetails() ? message.getDetails() : IMPLIED_DETAILS;
        List<EventColumn> columns = ProtobufParts.columns(message.getColsList(), message.getColsTypeValueList());
        for (int position : details.getTextColsList()) {
            refine(columns, position, SqlType.TEXT, false);
        }
        for (int position : details.getBinaryColsList()) {
            boolean padded = ProtobufParts.columnAt(columns, position).type() == SqlType.CHAR;
            refine(columns, position, padded ? SqlType.BINARY : SqlType.VARBINARY, false);
        }
        for (int position : details.getUnsignedColsList()) {
            refine(columns, position, ProtobufParts.columnAt(columns, position).type(), true);
        }
        return ProtobufParts.table(message.getDb(), message.getTb(), columns, details.getKeyColsList(), zone(details));
    }

    private static void refine(List<EventColumn> columns, int position, SqlType type, boolean unsigned) {
        EventColumn column = ProtobufParts.columnAt(columns, position);
        columns.set(position, new EventColumn(column.name(), type, unsigned, column.nativeType()));
    }

    private static ZoneId zone(TableDetails details) {
        String zone = details.getTimeZone();
        try {
            return zone.isEmpty() ? ZoneOffset.UTC : ZoneId.of(zone);
        } catch (DateTimeException e) {
            throw new MalformedMessageException("This JVM does not know the message's time zone " + zone + ".", e);
        }
    }
}
