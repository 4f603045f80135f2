package io.duckula.format;

import static io.duckula.client.protobuf.Duckula2.ColumnType.BIT_VALUE;
import static io.duckula.client.protobuf.Duckula2.ColumnType.BLOB_VALUE;
import static io.duckula.client.protobuf.Duckula2.ColumnType.DATETIME2_VALUE;
import static io.duckula.client.protobuf.Duckula2.ColumnType.DATE_VALUE;
import static io.duckula.client.protobuf.Duckula2.ColumnType.DECIMAL_VALUE;
import static io.duckula.client.protobuf.Duckula2.ColumnType.DOUBLE_VALUE;
import static io.duckula.client.protobuf.Duckula2.ColumnType.FLOAT_VALUE;
import static io.duckula.client.protobuf.Duckula2.ColumnType.GEOMETRY_VALUE;
import static io.duckula.client.protobuf.Duckula2.ColumnType.INT24_VALUE;
import static io.duckula.client.protobuf.Duckula2.ColumnType.JSON_VALUE;
import static io.duckula.client.protobuf.Duckula2.ColumnType.LONGLONG_VALUE;
import static io.duckula.client.protobuf.Duckula2.ColumnType.LONG_VALUE;
import static io.duckula.client.protobuf.Duckula2.ColumnType.NEWDECIMAL_VALUE;
import static io.duckula.client.protobuf.Duckula2.ColumnType.SHORT_VALUE;
import static io.duckula.client.protobuf.Duckula2.ColumnType.STRING_VALUE;
import static io.duckula.client.protobuf.Duckula2.ColumnType.TIME2_VALUE;
import static io.duckula.client.protobuf.Duckula2.ColumnType.TIMESTAMP2_VALUE;
import static io.duckula.client.protobuf.Duckula2.ColumnType.TINY_BLOB_VALUE;
import static io.duckula.client.protobuf.Duckula2.ColumnType.TINY_VALUE;
import static io.duckula.client.protobuf.Duckula2.ColumnType.VARCHAR_VALUE;
import static io.duckula.client.protobuf.Duckula2.ColumnType.YEAR_VALUE;

import io.duckula.client.protobuf.Duckula2.OptType;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Operation;

/** The values of {@code colsType} and {@code optType}. They are compile-time constants, so writing loads no protobuf class. */
public final class TypeCodes {
    private TypeCodes() {}

    /** The source's own code if the schema has it, else the one that MySQL logs for such a column. */
    public static int of(Column column) {
        int code = column.nativeType();
        boolean inSchema =
                (code >= DECIMAL_VALUE && code <= TIME2_VALUE) || (code >= JSON_VALUE && code <= GEOMETRY_VALUE);
        return inSchema ? code : derive(column.type());
    }

    /** A dumped row counts as an insert. Throws {@link BadRowException} for DDL. */
    public static int of(Operation operation) {
        return switch (operation) {
            case INSERT, READ -> OptType.insert_VALUE;
            case DELETE -> OptType.delete_VALUE;
            case UPDATE -> OptType.update_VALUE;
            case DDL ->
                throw new BadRowException(
                        FormatCodes.NO_DDL, "This format has no form for DDL.", "Use the serializer json.");
        };
    }

    private static int derive(ColumnType type) {
        return switch (type) {
            case TINYINT -> TINY_VALUE;
            case SMALLINT -> SHORT_VALUE;
            case MEDIUMINT -> INT24_VALUE;
            case INT -> LONG_VALUE;
            case BIGINT -> LONGLONG_VALUE;
            case DECIMAL -> NEWDECIMAL_VALUE;
            case FLOAT -> FLOAT_VALUE;
            case DOUBLE -> DOUBLE_VALUE;
            case BIT -> BIT_VALUE;
            case YEAR -> YEAR_VALUE;
            case DATE -> DATE_VALUE;
            case TIME -> TIME2_VALUE;
            case DATETIME -> DATETIME2_VALUE;
            case TIMESTAMP -> TIMESTAMP2_VALUE;
            case CHAR, BINARY, ENUM, SET -> STRING_VALUE;
            case VARCHAR, VARBINARY -> VARCHAR_VALUE;
            case TEXT, BLOB, VECTOR -> BLOB_VALUE;
            case JSON -> JSON_VALUE;
            case GEOMETRY -> GEOMETRY_VALUE;
        };
    }

    /** Whether a reader takes values under this code for Base64 unless it is told otherwise. */
    static boolean impliesBase64(int code) {
        return (code >= TINY_BLOB_VALUE && code <= BLOB_VALUE) || code == GEOMETRY_VALUE;
    }
}
