package io.duckula.task.rows;

/**
 * The layout of MySQL's binary JSON. A value is a type byte and its data. The data of an object or array is its count,
 * its size, an entry for each key, an entry for each value, and then keys and values at the offsets that the entries
 * give. Every read is checked against the {@code end} that the caller passes.
 */
final class BinaryJson {
    static final int SMALL_OBJECT = 0;
    static final int LARGE_OBJECT = 1;
    static final int LARGE_ARRAY = 3;
    static final int LITERAL = 4;
    static final int INT16 = 5;
    static final int UINT16 = 6;
    static final int INT32 = 7;
    static final int UINT32 = 8;
    static final int INT64 = 9;
    static final int UINT64 = 10;
    static final int DOUBLE = 11;
    static final int STRING = 12;
    static final int OPAQUE = 15;

    /** Servers allow 100 levels. */
    static final int MAX_DEPTH = 128;

    private static final int KEY_LENGTH_BYTES = 2;
    private static final int MAX_LENGTH_BYTES = 5;

    private BinaryJson() {}

    static MalformedEventException invalid() {
        return MalformedEventException.invalid("JSON value");
    }

    static boolean isContainer(int type) {
        return type >= SMALL_OBJECT && type <= LARGE_ARRAY;
    }

    static boolean isObject(int type) {
        return type == SMALL_OBJECT || type == LARGE_OBJECT;
    }

    /** Checks that {@code size} bytes from {@code at} lie before {@code end}, and returns {@code at}. */
    static int require(long at, long size, int end) {
        if (at + size > end) {
            throw invalid();
        }
        return (int) at;
    }

    /** The members of the container at {@code at}, whose entries are then known to be in bounds. */
    static int count(byte[] bytes, int type, int at, int end) {
        int width = width(type);
        long count = readOffset(bytes, require(at, 2L * width, end), width);
        require(at, 2L * width + count * (keyEntrySize(type) + 1 + width), end);
        return (int) count;
    }

    static int keyLength(byte[] bytes, int type, int at, int index) {
        return Bytes.uint16(bytes, keyEntry(type, at, index) + width(type));
    }

    static int keyStart(byte[] bytes, int type, int at, int index, int end) {
        long offset = readOffset(bytes, keyEntry(type, at, index), width(type));
        return require(at + offset, keyLength(bytes, type, at, index), end);
    }

    /** Where a member's entry is, which begins with the member's type. */
    static int valueEntry(int type, int at, int count, int index) {
        return keyEntry(type, at, count) + index * (1 + width(type));
    }

    /** Where a member's data is: in its entry if it fits there. */
    static int valueStart(byte[] bytes, int type, int at, int entry, int end) {
        int width = width(type);
        int memberType = bytes[entry];
        if (memberType >= LITERAL && memberType <= (width == 2 ? UINT16 : UINT32)) {
            return entry + 1;
        }
        return require(at + readOffset(bytes, entry + 1, width), 1, end);
    }

    /** Where the content starts of data that begins with its length, seven bits a byte. */
    static int contentStart(byte[] bytes, int at, int end) {
        if (at < end && bytes[at] >= 0) {
            return at + 1;
        }
        for (int i = at; i < end && i - at < MAX_LENGTH_BYTES; i++) {
            if (bytes[i] >= 0) {
                return i + 1;
            }
        }
        throw invalid();
    }

    static int contentLength(byte[] bytes, int at, int contentStart, int end) {
        long length = bytes[contentStart - 1];
        for (int i = contentStart - 2; i >= at; i--) {
            length = (length << 7) | (bytes[i] & 0x7F);
        }
        require(contentStart, length, end);
        return (int) length;
    }

    private static long readOffset(byte[] bytes, int at, int width) {
        return width == 2 ? Bytes.uint16(bytes, at) : Bytes.uint32(bytes, at);
    }

    private static int width(int type) {
        return type == LARGE_OBJECT || type == LARGE_ARRAY ? 4 : 2;
    }

    private static int keyEntrySize(int type) {
        return isObject(type) ? width(type) + KEY_LENGTH_BYTES : 0;
    }

    private static int keyEntry(int type, int at, int index) {
        return at + 2 * width(type) + index * keyEntrySize(type);
    }
}
