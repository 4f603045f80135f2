package io.duckula.task.binlog;

import io.duckula.task.position.Gtid;
import io.duckula.task.position.GtidSet;
import io.duckula.task.position.MysqlGtidSet;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Decodes the events that open a transaction, and those that list the transactions of earlier files. */
final class GtidEvents {
    private static final int MARIA_STANDALONE_FLAG = 1;
    private static final int MARIA_COUNT_MASK = 0x0fffffff;
    private static final int LOGICAL_CLOCK_BYTES = 17;
    private static final int TIMESTAMP_BYTES = 7;
    private static final long ORIGINAL_FOLLOWS = 1L << 55;
    private static final int MAX_TAG_BYTES = 32;

    /**
     * What opens a transaction.
     *
     * @param commitMicros when it was committed on the server that first ran it; 0 before MySQL 8 and on MariaDB
     * @param implicitBegin whether this event also stands for BEGIN, as on MariaDB
     */
    record Opening(@Nullable Gtid gtid, long commitMicros, boolean implicitBegin) {}

    private UUID lastUuid = new UUID(0, 0);
    private String lastUuidText = lastUuid.toString();

    Opening opening(Event event) {
        ByteBuffer body = event.body();
        return switch (event.type) {
            case EventTypes.MARIA_GTID -> maria(body, event.serverId);
            case EventTypes.TAGGED_GTID -> tagged(body);
            default -> untagged(body, event.type == EventTypes.ANONYMOUS_GTID);
        };
    }

    private Opening untagged(ByteBuffer body, boolean anonymous) {
        body.get();
        UUID uuid = uuid(body);
        if (!uuid.equals(lastUuid)) {
            lastUuid = uuid;
            lastUuidText = uuid.toString();
        }
        long number = body.getLong();
        long micros = 0;
        if (body.remaining() >= LOGICAL_CLOCK_BYTES + TIMESTAMP_BYTES) {
            body.position(body.position() + LOGICAL_CLOCK_BYTES);
            micros = littleEndian(body, TIMESTAMP_BYTES);
            if ((micros & ORIGINAL_FOLLOWS) != 0) {
                long original = littleEndian(body, TIMESTAMP_BYTES);
                micros = original != 0 ? original : micros - ORIGINAL_FOLLOWS;
            }
        }
        return new Opening(anonymous ? null : mysqlGtid(lastUuidText, number), micros, false);
    }

    /** This event is a message of numbered fields, after its format version, size and last mandatory field. */
    private static Opening tagged(ByteBuffer body) {
        for (int i = 0; i < 3; i++) {
            varint(body);
        }
        field(body, 0);
        varint(body);
        field(body, 1);
        ByteBuffer uuid = ByteBuffer.allocate(16).order(ByteOrder.LITTLE_ENDIAN);
        while (uuid.hasRemaining()) {
            uuid.put((byte) varint(body));
        }
        field(body, 2);
        long number = varint(body) >>> 1;
        field(body, 3);
        String source = uuid(uuid.flip()) + tag(body);
        long micros = 0;
        for (int id = 4; id <= 7 && body.hasRemaining() && varint(body) == id; id++) {
            long value = varint(body);
            // Fields 6 and 7 are the commit times on this server and, if it differs, on the original one.
            micros = id >= 6 && value != 0 ? value : micros;
        }
        return new Opening(mysqlGtid(source, number), micros, false);
    }

    private static Opening maria(ByteBuffer body, long serverId) {
        long sequence = body.getLong();
        long domain = Integer.toUnsignedLong(body.getInt());
        return new Opening(
                new Gtid(domain + "-" + serverId, sequence, true), 0, (body.get() & MARIA_STANDALONE_FLAG) == 0);
    }

    static GtidSet previousGtids(Event event) {
        ByteBuffer body = event.body();
        if (event.type == EventTypes.MARIA_GTID_LIST) {
            GtidSet set = GtidSet.empty(true);
            for (int left = body.getInt() & MARIA_COUNT_MASK; left > 0; left--) {
                String source = Integer.toUnsignedString(body.getInt()) + "-" + Integer.toUnsignedString(body.getInt());
                set = set.plus(new Gtid(source, body.getLong(), true));
            }
            return set;
        }
        long header = body.getLong();
        // A set with tags has the format number 1 in its first and its last byte, around the count.
        boolean tags = header >>> 56 == 1;
        MysqlGtidSet.Builder set = new MysqlGtidSet.Builder();
        for (long sources = tags ? (header << 8) >>> 16 : header; sources > 0; sources--) {
            String source = uuid(body) + (tags ? tag(body) : "");
            for (long intervals = body.getLong(); intervals > 0; intervals--) {
                set.add(source, body.getLong(), body.getLong());
            }
        }
        return set.build();
    }

    private static Gtid mysqlGtid(String source, long number) {
        if (number < 1 || number == Long.MAX_VALUE) {
            throw new DamagedLogException("a GTID has the number " + number);
        }
        return new Gtid(source, number, false);
    }

    private static UUID uuid(ByteBuffer body) {
        return new UUID(Long.reverseBytes(body.getLong()), Long.reverseBytes(body.getLong()));
    }

    private static String tag(ByteBuffer body) {
        long length = varint(body);
        if (length < 0 || length > MAX_TAG_BYTES) {
            throw new DamagedLogException("a GTID's tag claims " + length + " bytes");
        }
        byte[] tag = new byte[(int) length];
        body.get(tag);
        return length == 0 ? "" : ":" + new String(tag, StandardCharsets.US_ASCII);
    }

    private static void field(ByteBuffer body, int id) {
        if (varint(body) != id) {
            throw new DamagedLogException("a tagged GTID lacks its field " + id);
        }
    }

    /** The trailing one-bits of the first byte count the bytes that follow it. */
    private static long varint(ByteBuffer body) {
        int first = body.get() & 0xff;
        int following = Integer.numberOfTrailingZeros(~first);
        if (following == Long.BYTES) {
            return body.getLong();
        }
        return ((littleEndian(body, following) << 8) | first) >>> (following + 1);
    }

    static long littleEndian(ByteBuffer body, int bytes) {
        long value = 0;
        for (int i = 0; i < bytes; i++) {
            value |= (body.get() & 0xffL) << (8 * i);
        }
        return value;
    }
}
