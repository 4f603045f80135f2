package io.duckula.task.rows;

import io.duckula.task.value.TemporalText;

/**
 * How a column is stored, as every table map says.
 *
 * @param nativeType the map's type byte, which is that of CHAR for ENUM and SET
 * @param length the most bytes of CHAR and VARCHAR, the bytes of ENUM and SET, the bits of BIT, the precision of DECIMAL
 * @param prefixBytes the size of the length that precedes each value; 0 for a type of fixed size
 */
record StorageType(BinlogType type, int nativeType, int length, int scale, int prefixBytes) {
    /** Reads a column's share of the map's metadata block. */
    static StorageType read(int code, ByteCursor metadata) {
        BinlogType type = BinlogType.of(code);
        return switch (type) {
            case FLOAT, DOUBLE -> new StorageType(type, code, metadata.readByte(), 0, 0);
            case TIMESTAMP, DATETIME, TIME ->
                new StorageType(type, code, 0, within(metadata.readByte(), 0, TemporalText.MAX_SCALE), 0);
            case BIT -> new StorageType(type, code, within(metadata.readByte() + 8 * metadata.readByte(), 1, 64), 0, 0);
            case DECIMAL -> {
                int precision = within(metadata.readByte(), 1, DecimalCodec.MAX_PRECISION);
                yield new StorageType(type, code, precision, within(metadata.readByte(), 0, precision), 0);
            }
            case VARCHAR, COMPRESSED_VARCHAR -> string(type, (int) metadata.readLittleEndian(2));
            case BLOB, COMPRESSED_BLOB, GEOMETRY, JSON, VECTOR ->
                new StorageType(type, code, 0, 0, within(metadata.readByte(), 1, 4));
            case CHAR, ENUM, SET -> readCharLike(code, metadata);
            case TYPED_ARRAY -> readTypedArray(code, metadata);
            default -> new StorageType(type, code, 0, 0, 0);
        };
    }

    private static StorageType string(BinlogType type, int maxBytes) {
        // A compressed column's length includes a header byte.
        int length = type.isCompressed() ? within(maxBytes, 1, 0xFFFF) - 1 : maxBytes;
        return new StorageType(type, type.code(), length, 0, maxBytes > 255 ? 2 : 1);
    }

    /** The first byte is the real type, with the two top bits of a ten-bit length inverted into its bits 4 and 5. */
    private static StorageType readCharLike(int code, ByteCursor metadata) {
        int first = metadata.readByte();
        int length = ((~first & 0x30) << 4) | metadata.readByte();
        BinlogType type = BinlogType.of(first | 0x30);
        return switch (type) {
            case CHAR -> string(type, length);
            case ENUM -> new StorageType(type, code, within(length, 1, 2), 0, 0);
            case SET -> new StorageType(type, code, within(length, 1, 8), 0, 0);
            default -> throw MalformedEventException.invalid("column definition");
        };
    }

    /** The metadata describes the elements; the value is a JSON array. */
    private static StorageType readTypedArray(int code, ByteCursor metadata) {
        metadata.skip(
                switch (BinlogType.of(metadata.readByte())) {
                    case VARCHAR -> 3;
                    case DECIMAL -> 2;
                    case TIMESTAMP, DATETIME, TIME -> 1;
                    default -> 0;
                });
        return new StorageType(BinlogType.TYPED_ARRAY, code, 0, 0, 4);
    }

    private static int within(int value, int min, int max) {
        if (value < min || value > max) {
            throw MalformedEventException.invalid("column definition");
        }
        return value;
    }
}
