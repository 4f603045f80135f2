package io.duckula.task.snapshot;

import io.duckula.common.source.read.SnapshotRow;
import io.duckula.plugin.ByteSink;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Table;
import io.duckula.task.schema.ColumnSchema;
import io.duckula.task.value.TextLiterals;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A row as a view of the packet in which the server sent it. A value is decoded each time it is read. Immutable. */
public final class SelectedRow implements SnapshotRow {
    private static final int NULL = -1;
    private static final int NULL_MARK = 251;
    private static final int OBJECT_BYTES = 120;

    /** The row starts with one digit, which says whether its large values were withheld. */
    private static final int FIRST_VALUE = 2;

    private final SnapshotTable source;
    private final byte[] packet;

    /** The start and the length of each value in turn. */
    private final int[] spans;

    SelectedRow(SnapshotTable source, byte[] packet) {
        this.source = source;
        this.packet = packet;
        this.spans = new int[2 * source.table().columns().size()];
        int at = FIRST_VALUE;
        for (int i = 0; i < spans.length; i += 2) {
            int length = packet[at++] & 0xFF;
            if (length == NULL_MARK) {
                spans[i] = NULL;
                continue;
            }
            if (length > NULL_MARK) {
                int size = length == 254 ? 8 : length - 250;
                length = 0;
                for (int shift = 0; shift < Math.min(size, Integer.BYTES); shift++) {
                    length |= (packet[at + shift] & 0xFF) << (8 * shift);
                }
                at += size;
            }
            spans[i] = at;
            spans[i + 1] = length;
            at += length;
        }
    }

    static boolean isWithheld(byte[] packet) {
        return packet[FIRST_VALUE - 1] != '0';
    }

    @Override
    public int sizeBytes() {
        return packet.length + Integer.BYTES * spans.length + OBJECT_BYTES;
    }

    @Override
    public Table table() {
        return source.table();
    }

    @Override
    public boolean isPresent(int column) {
        return true;
    }

    @Override
    public boolean hasValue(int column) {
        return spans[2 * column] != NULL;
    }

    @Override
    public void writeText(int column, ByteSink sink) {
        source.decoder(column).write(packet, start(column), length(column), sink);
    }

    @Override
    public byte[] bytes(int column) {
        if (type(column).isBinary()) {
            return Arrays.copyOfRange(packet, start(column), start(column) + length(column));
        }
        ByteSink sink = new ByteSink();
        writeText(column, sink);
        return sink.toByteArray();
    }

    @Override
    public long longValue(int column) {
        return type(column).isIntegral()
                ? ServerText.whole(packet, start(column), length(column))
                : SnapshotRow.super.longValue(column);
    }

    @Override
    public @Nullable Instant instant(int column) {
        int start = start(column);
        ColumnType type = type(column);
        if (type != ColumnType.DATE && type != ColumnType.DATETIME && type != ColumnType.TIMESTAMP) {
            return null;
        }
        LocalDateTime wallClock = ServerText.wallClock(packet, start, length(column));
        if (wallClock == null) {
            return null;
        }
        return type == ColumnType.TIMESTAMP
                ? wallClock.toInstant(ZoneOffset.UTC)
                : wallClock.atZone(table().zone()).toInstant();
    }

    @Override
    public @Nullable String exactLiteral(int column) {
        ColumnSchema schema = source.column(column);
        if (type(column) == ColumnType.JSON) {
            return JsonDecimals.exactLiteral(text(column));
        }
        if (type(column) == ColumnType.ENUM
                && ColumnForms.marksErrorValue(schema)
                && ColumnForms.isErrorValue(schema, packet, start(column), length(column))) {
            return "0";
        }
        return schema.charset().isEmpty() || !schema.labels().isEmpty()
                ? null
                : TextLiterals.exact(schema.charset(), packet, start(column), length(column));
    }

    private ColumnType type(int column) {
        return table().columns().get(column).type();
    }

    private int start(int column) {
        int start = spans[2 * column];
        if (start == NULL) {
            throw new IllegalStateException(
                    "There is no value in column " + source.column(column).name() + " of " + table().qualifiedName());
        }
        return start;
    }

    private int length(int column) {
        return spans[2 * column + 1];
    }
}
