package io.duckula.task.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.task.value.MysqlCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Turns rows of information_schema.COLUMNS into columns. */
final class ColumnRows {
    static final String FIELDS =
            "COLUMN_NAME, ORDINAL_POSITION, DATA_TYPE, COLUMN_TYPE, CHARACTER_SET_NAME, IS_NULLABLE, EXTRA, GENERATION_EXPRESSION";

    /** The catalog is in utf8mb3, and shows a question mark for what that cannot hold. */
    private static final Set<String> WIDER_THAN_CATALOG =
            Set.of("utf8mb4", "utf16", "utf16le", "utf32", "gb18030", MysqlCharsets.BINARY);

    private static final Set<String> WITH_LENGTH =
            Set.of("char", "varchar", "binary", "varbinary", "bit", "vector", "decimal", "float", "double");

    private ColumnRows() {}

    static ColumnSchema read(ResultSet row) throws SQLException {
        String dataType = Queries.lowerCase(row, "DATA_TYPE").replace("geometrycollection", "geomcollection");
        String declared = Queries.text(row, "COLUMN_TYPE");
        String charset = MysqlCharsets.normalize(Queries.text(row, "CHARACTER_SET_NAME"));
        String name = Queries.text(row, "COLUMN_NAME");
        boolean nullable = Queries.text(row, "IS_NULLABLE").equals("YES");
        String extra = Queries.lowerCase(row, "EXTRA");
        boolean virtual = extra.contains("virtual generated");
        boolean generated = virtual || extra.contains("stored generated");
        boolean labelled = dataType.equals("enum") || dataType.equals("set");
        // The quoted labels are no part of the type's arguments and attributes.
        String plain = labelled ? dataType : declared;
        int[] arguments = arguments(plain);
        boolean text = dataType.endsWith("char") || dataType.endsWith("text");
        ColumnSchema column = new ColumnSchema(
                name,
                dataType,
                WITH_LENGTH.contains(dataType) ? arguments[0] : 0,
                dataType.contains("time") ? arguments[0] : arguments[1],
                plain.contains(" unsigned"),
                plain.contains(" zerofill"),
                text ? charset : "",
                List.of(),
                nullable,
                generated,
                Set.of(),
                virtual);
        if (!labelled) {
            return column;
        }
        String labelCharset = charset.isEmpty() ? MysqlCharsets.BINARY : charset;
        List<String> labels = labels(declared);
        return column.withType(dataType, 0, labelCharset).withLabels(labels, doubtful(labels, labelCharset));
    }

    /** The two numbers of a type such as {@code decimal(12,2)}, 0 where there is none. */
    private static int[] arguments(String declared) {
        int[] numbers = new int[2];
        int open = declared.indexOf('(');
        if (open >= 0) {
            String[] texts = declared.substring(open + 1, declared.indexOf(')')).split(",", 2);
            for (int index = 0; index < texts.length; index++) {
                numbers[index] = Integer.parseInt(texts[index]);
            }
        }
        return numbers;
    }

    /** The labels of a type such as {@code enum('it''s',x'ff')}, which is spelt so under every sql_mode. */
    private static List<String> labels(String declared) {
        List<String> labels = new ArrayList<>();
        for (int quote = declared.indexOf('\''); quote >= 0; ) {
            StringBuilder label = new StringBuilder();
            int end = unquote(declared, quote + 1, label);
            boolean hex = declared.charAt(quote - 1) == 'x';
            labels.add(hex ? new String(HexFormat.of().parseHex(label), UTF_8) : label.toString());
            quote = declared.indexOf('\'', end);
        }
        return labels;
    }

    /** Returns the offset after the closing quote. */
    private static int unquote(String declared, int start, StringBuilder label) {
        int at = start;
        while (at < declared.length()) {
            char next = declared.charAt(at++);
            if (next == '\'' && !declared.startsWith("'", at)) {
                break;
            }
            if ((next == '\'' || next == '\\') && at < declared.length()) {
                char escaped = declared.charAt(at++);
                next = switch (escaped) {
                    case '0' -> '\0';
                    case 'n' -> '\n';
                    case 'r' -> '\r';
                    default -> escaped;
                };
            }
            label.append(next);
        }
        return at;
    }

    private static Set<Integer> doubtful(List<String> labels, String charset) {
        if (!WIDER_THAN_CATALOG.contains(charset)) {
            return Set.of();
        }
        return IntStream.range(0, labels.size())
                .filter(index -> labels.get(index).contains("?"))
                .boxed()
                .collect(Collectors.toSet());
    }
}
