package io.duckula.task.rows;

import io.duckula.task.schema.ColumnSchema;
import io.duckula.task.value.MysqlCharsets;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a table map says about one column. Null stands for what the server did not log.
 *
 * @param labels the members of ENUM and SET
 * @param subtype the kind of a geometry, or the dimensions of a VECTOR; otherwise 0
 */
record MappedColumn(
        StorageType storage,
        boolean nullable,
        @Nullable String name,
        @Nullable Boolean unsigned,
        @Nullable String charset,
        @Nullable List<String> labels,
        int subtype) {

    private static final List<String> BLOB_SIZES = List.of("tiny", "", "medium", "long");
    private static final List<String> GEOMETRIES = List.of(
            "geometry",
            "point",
            "linestring",
            "polygon",
            "multipoint",
            "multilinestring",
            "multipolygon",
            "geomcollection");

    BinlogType type() {
        return storage.type();
    }

    /**
     * The definition that the map alone supports. Nothing is guessed: a string without a charset is bytes, and an ENUM
     * or SET without labels is its number.
     */
    ColumnSchema toSchema(String columnName) {
        if (type().hasLabels() && labels == null) {
            String number = type() == BinlogType.ENUM ? "smallint" : "bigint";
            return new ColumnSchema(columnName, number, 0, 0, true, false, "", List.of(), nullable, false);
        }
        String knownCharset = charset == null ? MysqlCharsets.BINARY : charset;
        boolean hasCharset = type().hasLabels() || (type().isString() && !knownCharset.equals(MysqlCharsets.BINARY));
        // Only a string that is known to be a BINARY may be padded with zeros.
        boolean paddingUnknown = type() == BinlogType.CHAR && charset == null;
        return new ColumnSchema(
                columnName,
                paddingUnknown ? "varbinary" : dataType(hasCharset),
                declaredLength(knownCharset),
                storage.scale(),
                type().isNumber() && Boolean.TRUE.equals(unsigned),
                false,
                hasCharset ? knownCharset : "",
                labels == null ? List.of() : labels,
                nullable,
                false);
    }

    /** The name of the type in information_schema, given whether a string holds text. */
    String dataType(boolean text) {
        return switch (type()) {
            case CHAR -> text ? "char" : "binary";
            case VARCHAR, COMPRESSED_VARCHAR -> text ? "varchar" : "varbinary";
            case BLOB, COMPRESSED_BLOB -> BLOB_SIZES.get(storage.prefixBytes() - 1) + (text ? "text" : "blob");
            case GEOMETRY -> GEOMETRIES.get(subtype < GEOMETRIES.size() ? subtype : 0);
            case OLD_TIMESTAMP -> "timestamp";
            case OLD_DATETIME -> "datetime";
            case OLD_TIME -> "time";
            case TYPED_ARRAY -> "json";
            default -> type().name().toLowerCase(Locale.ROOT);
        };
    }

    private int declaredLength(String knownCharset) {
        return switch (type()) {
            case CHAR, VARCHAR, COMPRESSED_VARCHAR ->
                storage.length() / MysqlCharsets.maxBytesPerCharacter(knownCharset);
            case BIT, DECIMAL -> storage.length();
            case VECTOR -> subtype;
            default -> 0;
        };
    }
}
