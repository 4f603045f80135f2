package io.duckula.task.rows;

import io.duckula.plugin.change.Operation;
import org.jspecify.annotations.Nullable;

/**
 * The head of a rows event.
 *
 * @param partial whether after images may hold JSON diffs
 * @param first the columns of each row's first image
 * @param second the columns of an update's after image; otherwise the same as {@code first}
 * @param rest a cursor on what follows the head
 */
public record RowsEvent(
        Operation operation, boolean partial, boolean compressed, ColumnSet first, ColumnSet second, ByteCursor rest) {
    // Each of these starts a run of three codes: write, update, delete.
    private static final int VERSION_1 = 23;
    private static final int VERSION_2 = 30;
    private static final int COMPRESSED_VERSION_1 = 166;
    private static final int COMPRESSED_VERSION_2 = 169;

    private static final int PARTIAL_UPDATE = 39;

    static RowsEvent read(int eventType, ByteCursor in, int columns) {
        Operation operation = operationOf(eventType);
        if (operation == null) {
            throw new MalformedEventException("An event of type " + eventType + " is not a known kind of rows event.");
        }
        in.skip(TableMap.POST_HEADER_SIZE);
        boolean compressed = eventType >= COMPRESSED_VERSION_1;
        if (eventType >= (compressed ? COMPRESSED_VERSION_2 : VERSION_2)) {
            // Extra data, such as the partition; its length counts itself.
            in.skip(in.readLittleEndian(2) - 2);
        }
        int logged = in.readPacked();
        if (logged != columns) {
            throw new MalformedEventException(
                    "The event has " + logged + " columns, but its table map has " + columns + ".");
        }
        ColumnSet first = new ColumnSet(in, columns);
        ColumnSet second = operation == Operation.UPDATE ? new ColumnSet(in, columns) : first;
        return new RowsEvent(operation, eventType == PARTIAL_UPDATE, compressed, first, second, in);
    }

    /** What the rows of an event do; null if it has none. */
    public static @Nullable Operation operationOf(int eventType) {
        return switch (eventType) {
            case VERSION_1, VERSION_2, COMPRESSED_VERSION_1, COMPRESSED_VERSION_2 -> Operation.INSERT;
            case VERSION_1 + 1, VERSION_2 + 1, COMPRESSED_VERSION_1 + 1, COMPRESSED_VERSION_2 + 1, PARTIAL_UPDATE ->
                Operation.UPDATE;
            case VERSION_1 + 2, VERSION_2 + 2, COMPRESSED_VERSION_1 + 2, COMPRESSED_VERSION_2 + 2 -> Operation.DELETE;
            default -> null;
        };
    }

    /** A cursor on the row images, unpacked if need be. */
    ByteCursor images() {
        if (!compressed) {
            return rest;
        }
        byte[] images = Zlib.inflate(rest);
        return new ByteCursor(images, 0, images.length);
    }
}
