package io.duckula.task.rows;

import io.duckula.plugin.change.ColumnType;
import io.duckula.task.schema.ColumnSchema;
import io.duckula.task.value.MysqlCharsets;
import io.duckula.task.value.TimestampText;
import java.time.ZoneId;

/** Chooses a column's codec. */
final class Codecs {
    private Codecs() {}

    static Codec of(TableMap map, StorageType storage, ColumnSchema column, ZoneId zone) {
        // Only MariaDB keeps fractions in the old temporal types.
        int oldScale = map.isMariaDb() ? column.scale() : 0;
        boolean unsigned = column.unsigned();
        return switch (storage.type()) {
            case TINYINT -> new IntegerCodec(1, unsigned);
            case SMALLINT -> new IntegerCodec(2, unsigned);
            case MEDIUMINT -> new IntegerCodec(3, unsigned);
            case INT -> new IntegerCodec(4, unsigned);
            case BIGINT -> new IntegerCodec(8, unsigned);
            case BIT -> new BitCodec(Bytes.bitmapSize(storage.length()));
            case YEAR -> new YearCodec();
            case DECIMAL -> new DecimalCodec(storage.length(), storage.scale(), column.zerofill());
            case FLOAT -> new FloatingPointCodec(Float.BYTES, column.length() > 0, column.scale());
            case DOUBLE -> new FloatingPointCodec(Double.BYTES, column.length() > 0, column.scale());
            case DATE -> new DateCodec(zone);
            case TIME -> new TimeCodec(TemporalFormat.CURRENT, storage.scale());
            case DATETIME -> new DatetimeCodec(TemporalFormat.CURRENT, storage.scale(), zone);
            case TIMESTAMP -> new TimestampCodec(TemporalFormat.CURRENT, storage.scale(), TimestampText.in(zone));
            case OLD_TIME -> new TimeCodec(TemporalFormat.old(oldScale), oldScale);
            case OLD_DATETIME -> new DatetimeCodec(TemporalFormat.old(oldScale), oldScale, zone);
            case OLD_TIMESTAMP -> new TimestampCodec(TemporalFormat.old(oldScale), oldScale, TimestampText.in(zone));
            case ENUM, SET ->
                column.labels().isEmpty() ? new IntegerCodec(storage.length(), true) : new LabelCodec(storage, column);
            case JSON, TYPED_ARRAY -> new JsonCodec(!map.isBeforeMysql8());
            case CHAR, VARCHAR, BLOB, GEOMETRY, VECTOR -> string(column);
            case COMPRESSED_VARCHAR, COMPRESSED_BLOB -> new CompressedCodec(string(column));
        };
    }

    private static Codec string(ColumnSchema column) {
        AddressCodec address = AddressCodec.of(column.dataType());
        if (address != null) {
            return address;
        }
        if (!column.type().isBinary()) {
            return new TextCodec(column.charset(), MysqlCharsets.decoder(column.charset()));
        }
        return new BinaryCodec(column.type() == ColumnType.BINARY ? column.length() : 0);
    }
}
