package io.duckula.task.rows;

import io.duckula.common.source.catalog.TableName;
import io.duckula.task.schema.Interner;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A parsed table-map event. Immutable. Here and in {@link RowsDecoder}, an event's body runs from the end of its 19-byte
 * header to the start of its checksum, and begins with a six-byte table id.
 *
 * @param key the one that the server treats as primary; empty if there is none, or it was not logged
 */
public record TableMap(
        TableName name, boolean isMariaDb, List<MappedColumn> columns, List<Integer> key, boolean hasOptionalMetadata) {
    /** The table id and the flags, with which rows events begin too. */
    static final int POST_HEADER_SIZE = 8;

    /** Far above any server's limit, so that a damaged count cannot ask for much memory. */
    private static final int MAX_COLUMNS = 1 << 15;

    private static final Interner<MappedColumn> COLUMNS = new Interner<>();

    /**
     * Parses the body between {@code offset} and {@code end}, and keeps no reference to it.
     *
     * @throws MalformedEventException also for a column type that is not known
     */
    public static TableMap parse(byte[] body, int offset, int end, boolean mariaDb) {
        ByteCursor in = new ByteCursor(body, offset, end);
        TableName name = readName(in);
        try {
            List<StorageType> types = readTypes(in);
            int nullBits = in.skip(Bytes.bitmapSize(types.size()));
            boolean hasOptionalMetadata = in.hasMore();
            OptionalMetadata metadata = new OptionalMetadata(in, types, mariaDb);
            List<MappedColumn> columns = IntStream.range(0, types.size())
                    .mapToObj(i -> COLUMNS.intern(metadata.column(i, Bytes.bit(body, nullBits, i))))
                    .toList();
            return new TableMap(name, mariaDb, columns, metadata.key(), hasOptionalMetadata);
        } catch (MalformedEventException e) {
            throw e.in("the table map of " + name);
        }
    }

    /** Reads only the name, which works whatever the table's columns are. */
    public static TableName readName(byte[] body, int offset, int end) {
        return readName(new ByteCursor(body, offset, end));
    }

    private static TableName readName(ByteCursor in) {
        in.skip(POST_HEADER_SIZE);
        return new TableName(readIdentifier(in), readIdentifier(in));
    }

    private static String readIdentifier(ByteCursor in) {
        String identifier = in.readText();
        if (in.readByte() != 0) {
            throw MalformedEventException.invalid("table name");
        }
        return identifier;
    }

    private static List<StorageType> readTypes(ByteCursor in) {
        byte[] codes = in.readField().rest();
        if (codes.length == 0 || codes.length > MAX_COLUMNS) {
            throw MalformedEventException.invalid("column count");
        }
        ByteCursor metadata = in.readField();
        List<StorageType> types = new ArrayList<>();
        for (byte code : codes) {
            types.add(StorageType.read(code & 0xFF, metadata));
        }
        if (metadata.hasMore()) {
            throw MalformedEventException.invalid("column definition");
        }
        return types;
    }

    /** Whether the event describes its table in full, as with {@code binlog_row_metadata=FULL}. */
    public boolean hasColumnNames() {
        return columns.get(0).name() != null;
    }

    /** MySQL 8 cannot be told to leave out the signedness of numbers or the charset of strings. */
    boolean isBeforeMysql8() {
        return !isMariaDb
                && !hasOptionalMetadata
                && columns.stream()
                        .anyMatch(column ->
                                column.type().isNumber() || column.type().isString());
    }

    /** Every column of the rows, with those that the server hides from users. */
    public int columnCount() {
        return columns().size();
    }
}
