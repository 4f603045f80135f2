package io.duckula.task.schema;

import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A column's definition, as far as decoding needs more than the binlog's table map has. It is the same whether it was read
 * from the server's catalog or worked out from DDL.
 *
 * @param dataType as information_schema's DATA_TYPE, such as {@code int}, {@code mediumtext}, {@code point} or MariaDB's
 *     {@code uuid}
 * @param length the characters of CHAR and VARCHAR, the bytes of BINARY and VARBINARY, the bits of BIT, the precision of
 *     DECIMAL, the M of FLOAT(M,D) and DOUBLE(M,D), the dimensions of VECTOR; otherwise 0
 * @param scale the fraction digits of DECIMAL and the temporal types, the D of FLOAT(M,D) and DOUBLE(M,D); otherwise 0
 * @param charset MySQL's lower-case name ({@code utf8mb3}, never {@code utf8}) for text, ENUM and SET; otherwise empty
 * @param labels the members of ENUM and SET
 * @param doubtfulLabels the indexes into {@code labels} of those whose true text could not be learnt. A value that uses
 *     one must not be delivered.
 * @param virtual whether it is generated and not stored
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
        boolean generated,
        Set<Integer> doubtfulLabels,
        boolean virtual) {

    private static final Interner<ColumnSchema> SCHEMAS = new Interner<>();
    private static final Interner<Column> COLUMNS = new Interner<>();

    public ColumnSchema {
        labels = List.copyOf(labels);
        doubtfulLabels = Set.copyOf(doubtfulLabels);
    }

    /** A column that is not virtual, and whose labels, if it has any, are all certain. */
    public ColumnSchema(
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
        this(name, dataType, length, scale, unsigned, zerofill, charset, labels, nullable, generated, Set.of(), false);
    }

    ColumnSchema intern() {
        return SCHEMAS.intern(this);
    }

    public ColumnSchema withName(String newName) {
        return with(newName, dataType, length, charset, labels, nullable, doubtfulLabels);
    }

    public ColumnSchema withNullable(boolean allowed) {
        return with(name, dataType, length, charset, labels, allowed, doubtfulLabels);
    }

    public ColumnSchema withType(String newType, int newLength, String newCharset) {
        return with(name, newType, newLength, newCharset, labels, nullable, doubtfulLabels);
    }

    public ColumnSchema withLabels(List<String> newLabels, Set<Integer> doubtful) {
        return with(name, dataType, length, charset, newLabels, nullable, doubtful);
    }

    private ColumnSchema with(
            String name,
            String type,
            int length,
            String charset,
            List<String> labels,
            boolean nullable,
            Set<Integer> doubtful) {
        return new ColumnSchema(
                name, type, length, scale, unsigned, zerofill, charset, labels, nullable, generated, doubtful, virtual);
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
        return COLUMNS.intern(Column.builder(name, type)
                .declaredType(declaredType())
                .nativeType(nativeType)
                .unsigned(unsigned)
                .nullable(nullable)
                .generated(generated)
                .scale(type == ColumnType.FLOAT || type == ColumnType.DOUBLE ? 0 : scale)
                .labels(labels)
                .charset(charset)
                .build());
    }
}
