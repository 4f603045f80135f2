package io.duckula.common.mysql.schema;

import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/**
 * What decoding needs to know of a column beyond the binlog's table map. It is the same whether it was read from the
 * server's catalog or worked out from DDL.
 *
 * @param dataType as information_schema's DATA_TYPE, such as {@code int}, {@code mediumtext}, {@code point} or MariaDB's
 *     {@code uuid}
 * @param length the characters of CHAR and VARCHAR, the bytes of BINARY and VARBINARY, the bits of BIT, the precision of
 *     DECIMAL, the M of FLOAT(M,D) and DOUBLE(M,D), the dimensions of VECTOR; otherwise 0
 * @param scale the fraction digits of DECIMAL and the temporal types, the D of FLOAT(M,D) and DOUBLE(M,D); otherwise 0
 * @param charset MySQL's lower-case name ({@code utf8mb3}, never {@code utf8}) for text, ENUM and SET; otherwise empty
 * @param labels the members of ENUM and SET
 */
public record ColumnSchema(
        String name,
        String dataType,
        int length,
        int scale,
        boolean unsigned,
        boolean zerofill,
        String charset,
        List<String> labels,
        boolean nullable,
        boolean generated) {

    public ColumnSchema {
        labels = List.copyOf(labels);
    }

    /** The family of {@link #dataType()}. */
    public ColumnType type() {
        return switch (dataType) {
            case "tinytext", "mediumtext", "longtext" -> ColumnType.TEXT;
            case "tinyblob", "mediumblob", "longblob" -> ColumnType.BLOB;
            case "point",
                    "linestring",
                    "polygon",
                    "multipoint",
                    "multilinestring",
                    "multipolygon",
                    "geomcollection",
                    "geometrycollection" -> ColumnType.GEOMETRY;
            case "uuid", "inet4", "inet6" -> ColumnType.CHAR;
            default -> ColumnType.valueOf(dataType.toUpperCase(Locale.ROOT));
        };
    }

    /** The type as SQL, such as {@code decimal(12,2) unsigned}. */
    public String declaredType() {
        String arguments = switch (dataType) {
            case "enum", "set" ->
                labels.stream()
                        .map(label -> "'" + label.replace("\\", "\\\\").replace("'", "''") + "'")
                        .collect(Collectors.joining(",", "(", ")"));
            case "char", "varchar", "binary", "varbinary", "bit", "vector" -> "(" + length + ")";
            case "decimal", "float", "double" -> length == 0 ? "" : "(" + length + "," + scale + ")";
            default -> scale == 0 ? "" : "(" + scale + ")";
        };
        return dataType + arguments + (unsigned ? " unsigned" : "") + (zerofill ? " zerofill" : "");
    }

    /** This column as plugins see it; {@code nativeType} is the table map's type byte, or -1. */
    public Column toColumn(int nativeType) {
        ColumnType type = type();
        return Column.builder(name, type)
                .declaredType(declaredType())
                .nativeType(nativeType)
                .unsigned(unsigned)
                .nullable(nullable)
                .generated(generated)
                .scale(type == ColumnType.FLOAT || type == ColumnType.DOUBLE ? 0 : scale)
                .labels(labels)
                .build();
    }
}
