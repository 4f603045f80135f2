package io.duckula.serializer.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.plugin.ByteSink;
import io.duckula.plugin.change.Origin;
import java.time.Instant;

/** Writes {@code time}, {@code position} and {@code gtid}. */
final class OriginMembers {
    private static final byte[] POSITION = "Z\",\"position\":".getBytes(UTF_8);
    private static final byte[] GTID = ",\"gtid\":".getBytes(UTF_8);

    private long second = Long.MIN_VALUE;
    private byte[] timeUpToSecond = {};

    void write(Origin origin, ByteSink sink) {
        writeTime(origin.commitTimeMillis(), sink);
        sink.write(POSITION);
        JsonBytes.writeString(origin.position(), sink);
        String gtid = origin.transactionId();
        if (!gtid.isEmpty()) {
            sink.write(GTID);
            JsonBytes.writeString(gtid, sink);
        }
    }

    private void writeTime(long epochMillis, ByteSink sink) {
        long epochSecond = Math.floorDiv(epochMillis, 1000);
        if (epochSecond != second) {
            second = epochSecond;
            String time = Instant.ofEpochSecond(epochSecond).toString();
            timeUpToSecond = (",\"time\":\"" + time.substring(0, time.length() - 1)).getBytes(UTF_8);
        }
        sink.write(timeUpToSecond);
        int millis = Math.floorMod(epochMillis, 1000);
        if (millis != 0) {
            sink.writeByte('.');
            sink.writeByte('0' + millis / 100);
            sink.writeByte('0' + millis / 10 % 10);
            sink.writeByte('0' + millis % 10);
        }
    }
}
