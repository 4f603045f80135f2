package io.duckula.serializer.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.plugin.ByteSink;
import io.duckula.plugin.change.Origin;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Writes {@code time}, {@code position} and {@code gtid}, encoding them once for the changes that share an origin. */
final class OriginMembers {
    private static final byte[] POSITION = "Z\",\"position\":".getBytes(UTF_8);
    private static final byte[] GTID = ",\"gtid\":".getBytes(UTF_8);

    private final ByteSink encoded = new ByteSink();
    private @Nullable Origin encodedOrigin;
    private long second = Long.MIN_VALUE;
    private byte[] timeUpToSecond = {};

    @SuppressWarnings("ReferenceEquality") // An equal origin is merely encoded again; comparing it would cost as much.
    void write(Origin origin, ByteSink sink) {
        if (origin != encodedOrigin) {
            encode(origin);
            encodedOrigin = origin;
        }
        sink.write(encoded.array(), 0, encoded.size());
    }

    private void encode(Origin origin) {
        encoded.clear();
        encodeTime(origin.commitTimeMillis());
        encoded.write(POSITION);
        JsonBytes.writeString(origin.position(), encoded);
        String gtid = origin.transactionId();
        if (!gtid.isEmpty()) {
            encoded.write(GTID);
            JsonBytes.writeString(gtid, encoded);
        }
    }

    private void encodeTime(long epochMillis) {
        long epochSecond = Math.floorDiv(epochMillis, 1000);
        if (epochSecond != second) {
            second = epochSecond;
            String time = Instant.ofEpochSecond(epochSecond).toString();
            timeUpToSecond = (",\"time\":\"" + time.substring(0, time.length() - 1)).getBytes(UTF_8);
        }
        encoded.write(timeUpToSecond);
        int millis = Math.floorMod(epochMillis, 1000);
        if (millis != 0) {
            encoded.writeByte('.');
            encoded.writeByte('0' + millis / 100);
            encoded.writeByte('0' + millis / 10 % 10);
            encoded.writeByte('0' + millis % 10);
        }
    }
}
