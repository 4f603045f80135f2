package io.duckula.task.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.plugin.ByteSink;
import io.duckula.task.schema.ColumnSchema;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** ENUM, stored as a member's number from 1, and SET, stored as one bit a member. */
final class LabelCodec implements Codec {
    private final int size;
    private final boolean set;
    private final byte[][] labels;
    private final BitSet doubtful = new BitSet();

    LabelCodec(StorageType storage, ColumnSchema column) {
        this.size = storage.length();
        this.set = storage.type() == BinlogType.SET;
        this.labels =
                column.labels().stream().map(label -> label.getBytes(UTF_8)).toArray(byte[][]::new);
        column.doubtfulLabels().forEach(doubtful::set);
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public void writeText(byte[] bytes, int offset, int length, ByteSink sink) {
        long stored = Bytes.littleEndian(bytes, offset, size);
        if (set) {
            writeSet(stored, sink);
        } else if (stored > 0) {
            // Zero is the empty string that a lax sql_mode stores for an unknown label.
            sink.write(label((int) stored - 1));
        }
    }

    @Override
    public @Nullable String exactLiteral(byte[] bytes, int offset, int length) {
        // An empty label reads like no member, and the catalog shows a character that it cannot hold as a question
        // mark.
        boolean ambiguous = Arrays.stream(labels).anyMatch(label -> label.length == 0)
                || text(bytes, offset, length).contains("?");
        return ambiguous ? Long.toString(Bytes.littleEndian(bytes, offset, size)) : null;
    }

    private void writeSet(long members, ByteSink sink) {
        int start = sink.size();
        for (long rest = members; rest != 0; rest &= rest - 1) {
            // As on the server, no comma follows a leading member whose label is empty.
            if (sink.size() > start) {
                sink.writeByte(',');
            }
            sink.write(label(Long.numberOfTrailingZeros(rest)));
        }
    }

    private byte[] label(int index) {
        if (index >= labels.length) {
            throw new MalformedEventException(
                    "The value has member " + (index + 1) + ", but the column's definition has only " + labels.length
                            + ".",
                    SchemaMismatchException.CURE,
                    null);
        }
        if (doubtful.get(index)) {
            throw new MalformedEventException(
                    "The value has member " + (index + 1) + ", whose label the server's catalog does not show in full.",
                    "Set binlog_row_metadata=FULL on the server, so that later events carry their labels, then run"
                            + " `duckula position ID --set now` and `duckula resync ID`.",
                    null);
        }
        return labels[index];
    }
}
