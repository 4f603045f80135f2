package io.duckula.task.ddl;

import io.duckula.task.schema.ColumnSchema;
import io.duckula.task.schema.IndexSchema;
import io.duckula.task.schema.TableSchema;
import io.duckula.task.value.MysqlCharsets;
import java.util.Comparator;
import java.util.List;

/** The server's rules for the unique keys of a table with these columns. */
record UniqueKeys(List<ColumnSchema> columns, DdlSession session) {
    /** What the server makes of another table's indexes when it copies them. */
    List<IndexSchema> copy(List<IndexSchema> indexes, String engine) {
        return indexes.stream()
                .map(index -> withHashIfNeeded(withoutHash(index), engine))
                .sorted(Comparator.comparingInt(this::rank))
                .toList();
    }

    /** MariaDB forgets USING HASH whenever it defines a table anew. */
    static IndexSchema withoutHash(IndexSchema index) {
        return index.kind() == IndexSchema.Kind.UNIQUE_HASH ? index.withKind(IndexSchema.Kind.UNIQUE) : index;
    }

    /** Lower ranks come first, and equals keep their order. */
    int rank(IndexSchema index) {
        return switch (index.kind()) {
            case PRIMARY -> 0;
            case UNIQUE ->
                1
                        + (isNullable(index) ? 4 : 0)
                        + (hasPrefix(index) ? 2 : 0)
                        + (!session.mariaDb() && isVirtual(index) ? 1 : 0);
            case UNIQUE_HASH -> isNullable(index) ? 10 : 9;
            case PLAIN, SPECIAL -> 11;
        };
    }

    /** MariaDB enforces a unique key that is too long for the engine through a hidden column with its hash. */
    IndexSchema withHashIfNeeded(IndexSchema index, String engine) {
        if (!index.isUnique()
                || index.kind() == IndexSchema.Kind.PRIMARY
                || !session.isAtLeast(Integer.MAX_VALUE, 100400)) {
            return index;
        }
        if (engine.equals("memory")) {
            return index.withKind(IndexSchema.Kind.UNIQUE);
        }
        long longest = switch (engine) {
            case "myisam" -> 1000;
            case "aria" -> 2300;
            default -> 3072;
        };
        long length = index.parts().stream()
                .filter(part -> !part.isExpression())
                .mapToLong(part -> bytes(column(part), part.prefix()))
                .sum();
        return length > longest ? index.withKind(IndexSchema.Kind.UNIQUE_HASH) : index;
    }

    private static boolean hasPrefix(IndexSchema index) {
        return index.parts().stream().anyMatch(part -> part.prefix() > 0);
    }

    private boolean isVirtual(IndexSchema index) {
        return index.parts().stream()
                .anyMatch(part -> part.isExpression() || column(part).virtual());
    }

    private boolean isNullable(IndexSchema index) {
        return index.parts().stream()
                .anyMatch(part -> part.isExpression() || column(part).nullable());
    }

    /** The length of a key part on this column. */
    static long bytes(ColumnSchema column, int prefix) {
        long width = bytesPerCharacter(column);
        int labels = column.labels().size();
        int fraction = (column.scale() + 1) / 2;
        return switch (column.type()) {
            case TEXT, BLOB, GEOMETRY -> prefix > 0 ? prefix * width : Integer.MAX_VALUE;
            case CHAR, VARCHAR, BINARY, VARBINARY -> (prefix > 0 ? prefix : column.length()) * width;
            case TINYINT, YEAR -> 1;
            case SMALLINT -> 2;
            case MEDIUMINT, DATE -> 3;
            case INT, FLOAT -> 4;
            case TIME -> 3 + fraction;
            case TIMESTAMP -> 4 + fraction;
            case DATETIME -> 5 + fraction;
            case BIT -> (column.length() + 7) / 8;
            case ENUM -> labels < 256 ? 1 : 2;
            case SET -> labels > 32 ? 8 : (labels + 7) / 8;
            case DECIMAL -> decimalBytes(column.length() - column.scale()) + decimalBytes(column.scale());
            default -> 8;
        };
    }

    static int bytesPerCharacter(ColumnSchema column) {
        return column.charset().isEmpty() ? 1 : MysqlCharsets.maxBytesPerCharacter(column.charset());
    }

    private static int decimalBytes(int digits) {
        return digits / 9 * 4 + (digits % 9 + 1) / 2;
    }

    private ColumnSchema column(IndexSchema.Part part) {
        return columns.get(TableSchema.positionOf(columns, part.column()));
    }
}
