package io.duckula.task.ddl;

import io.duckula.plugin.change.ColumnType;
import io.duckula.task.schema.ColumnSchema;
import io.duckula.task.value.MysqlCharsets;
import io.duckula.task.value.SqlNames;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Settles a column's type from its definition and its table's charset, as the server does. */
final class ColumnTypes {
    static final long LONGEST_BLOB = 0xFFFF_FFFFL;

    private static final int LONGEST_VARCHAR_BYTES = 65_535;
    private static final int DEFAULT_VECTOR_DIMENSIONS = 2048;
    private static final List<String> SIZES = List.of("tiny", "", "medium", "long");

    private ColumnTypes() {}

    /**
     * The column that a definition makes.
     *
     * @param convertTo the charset of a CONVERT TO in the same statement, which overrides the column's own
     */
    static ColumnSchema resolve(
            ColumnDefinition definition, String tableCharset, @Nullable String convertTo, DdlSession session) {
        String type = definition.type;
        boolean nullable = definition.nullable != null
                ? definition.nullable
                : !type.equals("timestamp") || session.timestampsAreNullable() || definition.generated;
        int written = (int) Math.min(definition.length, Integer.MAX_VALUE);
        int length = switch (type) {
            case "decimal" -> written <= 0 && definition.scale == 0 ? 10 : written;
            case "float", "double" -> Math.max(written, 0);
            case "char", "varchar", "binary", "varbinary" -> written < 0 ? 1 : written;
            case "bit" -> Math.max(written, 1);
            case "vector" -> written < 0 ? DEFAULT_VECTOR_DIMENSIONS : written;
            default -> 0;
        };
        int scale = type.contains("time") ? Math.max(written, 0) : definition.scale;
        boolean signable = !type.equals("year");
        ColumnSchema column = new ColumnSchema(
                definition.name,
                type,
                length,
                scale,
                signable && (definition.unsigned || definition.zerofill),
                signable && definition.zerofill,
                "",
                List.of(),
                nullable,
                definition.generated,
                Set.of(),
                definition.generated && !definition.stored);
        if (!isString(type)) {
            return column;
        }
        String charset = charsetOf(definition, tableCharset, convertTo);
        if (!definition.labels.isEmpty()) {
            return Labels.resolve(column.withType(type, 0, charset), definition.labels, session);
        }
        // Before MySQL 8, and in MariaDB, a length of zero is the same as none.
        boolean unsized = definition.length == 0 && !session.isAtLeast(80000, Integer.MAX_VALUE);
        return inCharset(column, charset, unsized ? -1 : definition.length);
    }

    /** What CONVERT TO CHARACTER SET makes of a column that the statement does not redefine. */
    static ColumnSchema convert(ColumnSchema column, String charset) {
        if (column.charset().isEmpty() || column.charset().equals(MysqlCharsets.BINARY)) {
            return column;
        }
        if (!column.labels().isEmpty()) {
            return Labels.reinterpret(column, charset);
        }
        long characters = column.type() == ColumnType.TEXT
                ? capacity(column.dataType()) / MysqlCharsets.maxBytesPerCharacter(column.charset())
                : column.length();
        return inCharset(column, charset, characters);
    }

    /** The bytes that a TEXT or BLOB type holds. */
    static long capacity(String type) {
        int size = SIZES.indexOf(type.substring(0, type.length() - "text".length()));
        return (1L << (Byte.SIZE * (size + 1))) - 1;
    }

    private static boolean isString(String type) {
        return Stream.of("char", "text", "binary", "blob", "enum", "set").anyMatch(type::endsWith);
    }

    private static String charsetOf(ColumnDefinition definition, String tableCharset, @Nullable String convertTo) {
        if (definition.type.endsWith("binary") || definition.type.endsWith("blob")) {
            return MysqlCharsets.BINARY;
        }
        String charset = definition.charset != null ? definition.charset : tableCharset;
        if (convertTo != null && !charset.equals(MysqlCharsets.BINARY)) {
            charset = convertTo;
        }
        if (!MysqlCharsets.isKnown(charset)) {
            throw new DdlException(
                    "column " + SqlNames.quote(definition.name) + " takes a default charset that is not known");
        }
        return charset;
    }

    /** Picks the string type that holds this many characters; a TEXT or BLOB with a count of -1 keeps its size. */
    private static ColumnSchema inCharset(ColumnSchema column, String charset, long characters) {
        boolean binary = charset.equals(MysqlCharsets.BINARY);
        String stored = binary ? "" : charset;
        String type = column.dataType();
        long bytes = characters * MysqlCharsets.maxBytesPerCharacter(charset);
        boolean large = type.endsWith("text") || type.endsWith("blob");
        if (!large && bytes <= LONGEST_VARCHAR_BYTES) {
            return column.withType(binary ? type.replace("char", "binary") : type, column.length(), stored);
        }
        String size = characters < 0
                ? type.substring(0, type.length() - "text".length())
                : SIZES.stream()
                        .filter(prefix -> capacity(prefix + "blob") >= bytes)
                        .findFirst()
                        .orElse("long");
        return column.withType(size + (binary ? "blob" : "text"), 0, stored);
    }
}
