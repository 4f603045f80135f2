package io.duckula.client;

import io.duckula.client.protobuf.Duckula2.DuckulaEvent;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Reads the formats {@code protobuf3} and {@code protobuf2}. A map is a list of pairs on the wire, so they read alike. */
final class Protobuf3Reader implements EventReader {
    @Override
    public List<Event> read(byte[] value) {
        DuckulaEvent message = ProtobufParts.parse(DuckulaEvent.parser(), value);
        Event.Operation operation = CodedParts.operation(message.getOptTypeValue());
        CodedDetails details =
                message.hasDetails() ? ProtobufParts.details(message.getDetails()) : CodedDetails.IMPLIED;
        EventTable table = details.table(
                message.getDb(),
                message.getTb(),
                CodedParts.columns(message.getColsList(), message.getColsTypeValueList()));
        CodedImages images = new CodedImages(
                message.getBeforeMap(),
                message.getAfterMap(),
                message.getAbsentBeforeList(),
                message.getAbsentAfterList(),
                message.getEmptyBefore());
        images.checkFit(operation);
        Stamp stamp = new Stamp(
                Parts.commitTime(message.getCommitTime(), TimeUnit.SECONDS),
                CodedParts.ownGtid(message.getGtid()),
                message.getIsError());
        return List.of(images.event(operation, table, stamp));
    }
}
