package io.duckula.common.legacy;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.plugin.ByteSink;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Row;
import java.math.BigInteger;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/**
 * A column as duckula 2 showed it.
 *
 * @param form null if its values are the true ones
 */
record LegacyColumn(Column definition, @Nullable Form form) {
    /** Gives the legacy text of a true value. */
    interface Form {
        String text(Row source, int column);
    }

    private static final int MEDIUMINT_BITS = 24;
    private static final int ONE_BYTE_ENUM_LABELS = 255;

    static LegacyColumn of(Column source) {
        return switch (source.type()) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT ->
                source.unsigned()
                        ? retyped(source, source.type(), lowBits(bitsOf(source)))
                        : new LegacyColumn(source, null);
            case BIT ->
                source.declaredType().startsWith("bit(8)")
                        ? retyped(source, ColumnType.BIT, lowBits(Byte.SIZE))
                        : new LegacyColumn(source, null);
            case DECIMAL ->
                new LegacyColumn(source, (row, column) -> row.decimal(column).toString());
            case FLOAT -> new LegacyColumn(source, (row, column) -> Float.toString(Float.parseFloat(row.text(column))));
            case DOUBLE -> new LegacyColumn(source, (row, column) -> Double.toString(row.doubleValue(column)));
            case TEXT ->
                retyped(
                        source,
                        ColumnType.BLOB,
                        (row, column) -> Base64.getEncoder().encodeToString(row.bytes(column)));
            case BINARY -> retyped(source, ColumnType.CHAR, LegacyColumn::unpadded);
            case VARBINARY ->
                retyped(source, ColumnType.VARCHAR, (row, column) -> new String(row.bytes(column), UTF_8));
            case ENUM -> numbered(source, ONE_BYTE_ENUM_LABELS);
            case SET -> numbered(source, Byte.SIZE);
            default -> new LegacyColumn(source, null);
        };
    }

    /** Text that is not of its column's type, which a filter can put there, stays as it is. */
    void writeText(Row source, int column, ByteSink sink) {
        if (form == null) {
            source.writeText(column, sink);
            return;
        }
        try {
            sink.writeUtf8(form.text(source, column));
        } catch (IllegalArgumentException notOfTheType) {
            source.writeText(column, sink);
        }
    }

    private static int bitsOf(Column integer) {
        return switch (integer.type()) {
            case TINYINT -> Byte.SIZE;
            case SMALLINT -> Short.SIZE;
            case MEDIUMINT -> MEDIUMINT_BITS;
            case INT -> Integer.SIZE;
            default -> Long.SIZE;
        };
    }

    /** The true value of a legacy one; null if the form has lost it. */
    static @Nullable String trueText(Column source, String legacy) {
        if (!LegacyValues.distorts(source)) {
            return legacy;
        }
        return source.unsigned() && source.type().isIntegral() && legacy.matches("-?\\d+")
                ? new BigInteger(legacy)
                        .mod(BigInteger.ONE.shiftLeft(bitsOf(source)))
                        .toString()
                : null;
    }

    private static Form lowBits(int bits) {
        int unused = Long.SIZE - bits;
        return (row, column) -> Long.toString(row.longValue(column) << unused >> unused);
    }

    /** A number that is stored in one byte was read as signed. */
    private static LegacyColumn numbered(Column source, int labelsInOneByte) {
        if (source.labels().isEmpty()) {
            return new LegacyColumn(source, null);
        }
        boolean oneByte = source.labels().size() <= labelsInOneByte;
        return retyped(source, ColumnType.CHAR, (row, column) -> {
            long number = row.labelNumber(column);
            return Long.toString(oneByte ? (byte) number : number);
        });
    }

    /** The binlog, from which duckula 2 took the bytes, leaves a BINARY's padding out. */
    private static String unpadded(Row row, int column) {
        byte[] bytes = row.bytes(column);
        int length = bytes.length;
        while (length > 0 && bytes[length - 1] == 0) {
            length--;
        }
        return new String(bytes, 0, length, UTF_8);
    }

    private static LegacyColumn retyped(Column source, ColumnType type, Form form) {
        Column definition = Column.builder(source.name(), type)
                .nativeType(source.nativeType())
                .nullable(source.nullable())
                .generated(source.generated())
                .build();
        return new LegacyColumn(definition, form);
    }
}
