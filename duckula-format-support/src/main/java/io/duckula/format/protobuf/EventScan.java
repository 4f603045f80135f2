package io.duckula.format.protobuf;

import static com.google.protobuf.WireFormat.WIRETYPE_LENGTH_DELIMITED;
import static com.google.protobuf.WireFormat.WIRETYPE_VARINT;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.UnsafeByteOperations;
import io.duckula.client.protobuf.Duckula2.DuckulaEvent;
import io.duckula.client.protobuf.Duckula2.OptType;
import io.duckula.plugin.ByteSink;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Table;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds where the parts of an ordinary event lie, without decoding its table or its values. It judges nothing: whatever
 * is rare or wrong makes it give up. One thread uses it, for one message after another.
 */
final class EventScan {
    private static final int NUMBER = WIRETYPE_VARINT;
    private static final int BYTES = WIRETYPE_LENGTH_DELIMITED;

    private static final int DB = (DuckulaEvent.DB_FIELD_NUMBER << 3) | BYTES;
    private static final int TB = (DuckulaEvent.TB_FIELD_NUMBER << 3) | BYTES;
    private static final int OPT_TYPE = (DuckulaEvent.OPTTYPE_FIELD_NUMBER << 3) | NUMBER;
    private static final int GTID = (DuckulaEvent.GTID_FIELD_NUMBER << 3) | BYTES;
    private static final int COL_NUM = (DuckulaEvent.COLNUM_FIELD_NUMBER << 3) | NUMBER;
    private static final int COLS = (DuckulaEvent.COLS_FIELD_NUMBER << 3) | BYTES;
    private static final int COLS_TYPES = (DuckulaEvent.COLSTYPE_FIELD_NUMBER << 3) | BYTES;
    private static final int COLS_TYPE = (DuckulaEvent.COLSTYPE_FIELD_NUMBER << 3) | NUMBER;
    private static final int BEFORE = (DuckulaEvent.BEFORE_FIELD_NUMBER << 3) | BYTES;
    private static final int AFTER = (DuckulaEvent.AFTER_FIELD_NUMBER << 3) | BYTES;
    private static final int COMMIT_TIME = (DuckulaEvent.COMMITTIME_FIELD_NUMBER << 3) | NUMBER;
    private static final int DETAILS = (DuckulaEvent.DETAILS_FIELD_NUMBER << 3) | BYTES;
    private static final int MAP_KEY = (1 << 3) | BYTES;
    private static final int MAP_VALUE = (2 << 3) | BYTES;

    private static final long LAST_PLAUSIBLE_SECOND = 1L << 35;

    private final ByteSink description = new ByteSink();
    private final Entries before = new Entries();
    private final Entries after = new Entries();
    private int operation;
    private String gtid = "";
    private long commitSeconds;

    /** Returns false if it gives up. */
    boolean scan(byte[] message) {
        description.clear();
        before.size = 0;
        after.size = 0;
        operation = OptType.insert_VALUE;
        gtid = "";
        commitSeconds = 0;
        CodedInputStream in = CodedInputStream.newInstance(message);
        try {
            while (!in.isAtEnd()) {
                if (!field(in, message)) {
                    return false;
                }
            }
        } catch (IOException malformed) {
            return false;
        }
        return commitSeconds >= 0 && commitSeconds <= LAST_PLAUSIBLE_SECOND;
    }

    private boolean field(CodedInputStream in, byte[] message) throws IOException {
        int start = in.getTotalBytesRead();
        int tag = in.readTag();
        switch (tag) {
            case DB, TB, COL_NUM, COLS, COLS_TYPES, COLS_TYPE, DETAILS -> {
                in.skipField(tag);
                description.write(message, start, in.getTotalBytesRead() - start);
            }
            case OPT_TYPE -> operation = in.readEnum();
            case GTID -> gtid = in.readStringRequireUtf8();
            case COMMIT_TIME -> commitSeconds = in.readInt64();
            case BEFORE, AFTER -> {
                return (tag == BEFORE ? before : after).add(in);
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    /** The fields that describe the table, valid until the next scan. */
    ByteBuffer description() {
        return ByteBuffer.wrap(description.array(), 0, description.size());
    }

    /**
     * The change in the message that was just scanned, or null if it gives up.
     *
     * @param names the table's column names in UTF-8, no two alike
     */
    @Nullable
    Change change(byte[] message, Table table, byte[][] names) {
        Operation kind = switch (operation) {
            case OptType.insert_VALUE -> before.size == 0 ? Operation.INSERT : null;
            case OptType.delete_VALUE -> after.size == 0 ? Operation.DELETE : null;
            case OptType.update_VALUE -> Operation.UPDATE;
            default -> null;
        };
        MessageRow old = kind == Operation.DELETE || before.size > 0 ? new MessageRow(table, message) : null;
        MessageRow now = kind == Operation.DELETE ? null : new MessageRow(table, message);
        if (kind == null
                || (old != null && !before.fill(old, message, names))
                || (now != null && !after.fill(now, message, names))) {
            return null;
        }
        int comma = gtid.indexOf(',');
        Origin origin = Origin.of(commitSeconds * 1000, "", comma < 0 ? gtid : gtid.substring(0, comma));
        return Change.of(kind, old, now, origin, Change.NO_VERSION);
    }

    /** The entries of one image: for each, the start and end of its name and of its value. */
    private static final class Entries {
        private int[] bounds = new int[64];
        private int size;

        boolean add(CodedInputStream in) throws IOException {
            int length = in.readRawVarint32();
            int start = in.getTotalBytesRead();
            return part(MAP_KEY, in) && part(MAP_VALUE, in) && in.getTotalBytesRead() - start == length;
        }

        private boolean part(int tag, CodedInputStream in) throws IOException {
            if (in.readTag() != tag) {
                return false;
            }
            if (size == bounds.length) {
                bounds = Arrays.copyOf(bounds, 2 * size);
            }
            int length = in.readRawVarint32();
            bounds[size++] = in.getTotalBytesRead();
            in.skipRawBytes(length);
            bounds[size++] = in.getTotalBytesRead();
            return true;
        }

        /** Gives up on entries that are not in the order of the columns. */
        boolean fill(MessageRow row, byte[] message, byte[][] names) {
            int column = 0;
            for (int at = 0; at < size; at += 4) {
                while (column < names.length
                        && !Arrays.equals(
                                names[column], 0, names[column].length, message, bounds[at], bounds[at + 1])) {
                    column++;
                }
                int start = bounds[at + 2];
                int length = bounds[at + 3] - start;
                if (column == names.length
                        || !UnsafeByteOperations.unsafeWrap(message, start, length)
                                .isValidUtf8()) {
                    return false;
                }
                row.set(column++, start, length);
            }
            return true;
        }
    }
}
