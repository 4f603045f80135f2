package io.duckula.task.rows;

import io.duckula.task.value.MysqlCharsets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The fields at the end of a table map, which {@code binlog_row_metadata} selects. Each has one entry for every column
 * of the types that it concerns.
 */
final class OptionalMetadata {
    private static final int SIGNEDNESS = 1;
    private static final int DEFAULT_CHARSET = 2;
    private static final int COLUMN_CHARSETS = 3;
    private static final int NAMES = 4;
    private static final int SET_LABELS = 5;
    private static final int ENUM_LABELS = 6;
    private static final int GEOMETRY_KINDS = 7;
    private static final int KEY = 8;
    private static final int KEY_WITH_PREFIXES = 9;
    private static final int LABEL_DEFAULT_CHARSET = 10;
    private static final int LABEL_CHARSETS = 11;
    private static final int VECTOR_DIMENSIONS = 13;

    private final List<StorageType> types;
    private final boolean mariaDb;

    // All by column index.
    private final Map<Integer, String> names = new HashMap<>();
    private final Map<Integer, Boolean> unsigned = new HashMap<>();
    private final Map<Integer, String> charsets = new HashMap<>();
    private final Map<Integer, List<byte[]>> labels = new HashMap<>();
    private final Map<Integer, Integer> subtypes = new HashMap<>();
    private final Set<Integer> key = new LinkedHashSet<>();

    OptionalMetadata(ByteCursor in, List<StorageType> types, boolean mariaDb) {
        this.types = types;
        this.mariaDb = mariaDb;
        BitSet seen = new BitSet();
        while (in.hasMore()) {
            int field = in.readByte();
            if (seen.get(field)) {
                throw MalformedEventException.invalid("second copy of a metadata field");
            }
            seen.set(field);
            read(field, in.readField());
        }
    }

    MappedColumn column(int index, boolean nullable) {
        String charset = charsets.get(index);
        List<byte[]> encoded = labels.get(index);
        List<String> decoded = encoded == null || charset == null
                ? null
                : encoded.stream()
                        .map(label -> MysqlCharsets.decode(charset, label, 0, label.length))
                        .toList();
        return new MappedColumn(
                types.get(index),
                nullable,
                names.get(index),
                unsigned.get(index),
                charset,
                decoded,
                subtypes.getOrDefault(index, 0));
    }

    List<Integer> key() {
        return List.copyOf(key);
    }

    private void read(int field, ByteCursor in) {
        switch (field) {
            case SIGNEDNESS -> readSignedness(in.rest());
            case DEFAULT_CHARSET -> readDefaultCharset(in, columns(this::hasCharset));
            case LABEL_DEFAULT_CHARSET -> readDefaultCharset(in, columns(BinlogType::hasLabels));
            case COLUMN_CHARSETS -> columns(this::hasCharset).forEach(i -> charsets.put(i, readCharset(in)));
            case LABEL_CHARSETS -> columns(BinlogType::hasLabels).forEach(i -> charsets.put(i, readCharset(in)));
            case NAMES -> columns(type -> true).forEach(i -> names.put(i, in.readText()));
            case SET_LABELS -> columns(BinlogType.SET::equals).forEach(i -> labels.put(i, readLabels(in)));
            case ENUM_LABELS -> columns(BinlogType.ENUM::equals).forEach(i -> labels.put(i, readLabels(in)));
            case GEOMETRY_KINDS -> columns(BinlogType.GEOMETRY::equals).forEach(i -> subtypes.put(i, in.readPacked()));
            case VECTOR_DIMENSIONS -> columns(BinlogType.VECTOR::equals).forEach(i -> subtypes.put(i, in.readPacked()));
            case KEY, KEY_WITH_PREFIXES -> readKey(in, field == KEY_WITH_PREFIXES);
            default -> {
                // Other fields, such as the columns' visibility, do not bear on values.
            }
        }
    }

    private List<Integer> columns(Predicate<BinlogType> concerned) {
        return IntStream.range(0, types.size())
                .filter(i -> concerned.test(types.get(i).type()))
                .boxed()
                .toList();
    }

    private boolean hasCharset(BinlogType type) {
        return type.isString() || type == BinlogType.VECTOR || (mariaDb && type == BinlogType.GEOMETRY);
    }

    /** YEAR has a bit, always set, except in early releases of MySQL 8.0. A clear one gives those away. */
    private void readSignedness(byte[] bits) {
        List<Integer> withYears = columns(type -> type.isNumber() || type == BinlogType.YEAR);
        boolean yearsHaveBits = IntStream.range(0, withYears.size())
                .allMatch(i -> types.get(withYears.get(i)).type() != BinlogType.YEAR || isSet(bits, i));
        List<Integer> numbers = yearsHaveBits ? withYears : columns(BinlogType::isNumber);
        if (bits.length < Bytes.bitmapSize(numbers.size())) {
            throw ByteCursor.cutShort();
        }
        for (int i = 0; i < numbers.size(); i++) {
            unsigned.put(numbers.get(i), isSet(bits, i));
        }
    }

    /** Unlike every other bitmap of these events, this one counts from each byte's highest bit. */
    private static boolean isSet(byte[] bits, int index) {
        return index / 8 < bits.length && (bits[index / 8] & (0x80 >> (index % 8))) != 0;
    }

    private void readDefaultCharset(ByteCursor in, List<Integer> concerned) {
        String usual = readCharset(in);
        concerned.forEach(i -> charsets.put(i, usual));
        while (in.hasMore()) {
            int ordinal = in.readPacked();
            String charset = readCharset(in);
            // Entries beyond ours belong to the trailing columns of multi-valued indexes.
            if (ordinal < concerned.size()) {
                charsets.put(concerned.get(ordinal), charset);
            }
        }
    }

    /** Null for a collation that a newer server or the user has added, which leaves it to the tracked schema. */
    private static @Nullable String readCharset(ByteCursor in) {
        return MysqlCharsets.ofCollationId(in.readPacked());
    }

    private static List<byte[]> readLabels(ByteCursor in) {
        List<byte[]> members = new ArrayList<>();
        for (int count = in.readPacked(); count > 0; count--) {
            members.add(in.readField().rest());
        }
        return members;
    }

    private void readKey(ByteCursor in, boolean withPrefixes) {
        while (in.hasMore()) {
            int column = in.readPacked();
            if (column >= types.size()) {
                throw MalformedEventException.invalid("key column");
            }
            key.add(column);
            if (withPrefixes) {
                in.readPacked();
            }
        }
    }
}
