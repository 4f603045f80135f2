package io.duckula.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.kafka.support.KafkaCodes;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns whose values choose a row's partition and record key: the rule's {@code splitkey}, else the table's key.
 * With no such column the split value is empty, which keeps the whole table in order in one partition.
 */
final class SplitKey {
    private final Table table;
    private final List<Integer> columns;
    private final int[] identifying;
    private final byte[] suffix;

    /** Throws {@link FatalException} if {@code splitkey} names a column that the table lacks. */
    SplitKey(Table table) {
        String names = table.rule().item("splitkey");
        this.table = table;
        this.columns = names == null || names.isBlank() ? table.key() : resolve(table, names);
        this.identifying = Stream.concat(columns.stream(), table.key().stream())
                .distinct()
                .mapToInt(Integer::intValue)
                .toArray();
        // The readers of an outbox know nothing of its table.
        this.suffix = (table.rule().item("payload") == null ? suffix(table) : "").getBytes(UTF_8);
    }

    private static List<Integer> resolve(Table table, String names) {
        List<Integer> columns = new ArrayList<>();
        for (String name : names.split(",", -1)) {
            int column = table.indexOf(name.strip());
            if (column < 0) {
                throw new FatalException(
                        KafkaCodes.SPLIT_KEY,
                        "The rule's splitkey names the column '%s', which %s does not have."
                                .formatted(name.strip(), table.qualifiedName()),
                        "Remove the item to use the table's key, or choose from: "
                                + table.columnNames().stream().collect(Collectors.joining(", ")) + ".");
            }
            columns.add(column);
        }
        return columns;
    }

    private static String suffix(Table table) {
        return "|" + table.database() + "|" + table.name();
    }

    /**
     * It differs from every row's key, so that compaction never lets DDL replace a row. In a compacted topic it also differs
     * from that of the table's other statements, or a reader could get the rows from before a TRUNCATE without it.
     */
    static byte[] ddlRecordKey(Change ddl, boolean compacted) {
        String statement = ddl.version() != Change.NO_VERSION
                ? Long.toString(ddl.version())
                : UUID.randomUUID().toString();
        return (suffix(ddl.table()) + "|ddl" + (compacted ? "|" + statement : "")).getBytes(UTF_8);
    }

    List<Integer> columns() {
        return columns;
    }

    /** Whether the split value or the table's key differs between two images. */
    boolean differs(Row before, Row after) {
        for (int column : identifying) {
            if (!before.sameValue(column, after)) {
                return true;
            }
        }
        return false;
    }

    /** One column's text as it is. Several are joined by commas, and escaped so that no two rows read alike. */
    String value(Row row) {
        if (columns.size() == 1) {
            return Objects.requireNonNullElse(text(row, columns.get(0)), "null");
        }
        StringJoiner joined = new StringJoiner(",");
        for (int column : columns) {
            String text = text(row, column);
            joined.add(text == null ? "\\N" : text.replace("\\", "\\\\").replace(",", "\\,"));
        }
        return joined.toString();
    }

    byte[] recordKey(String splitValue) {
        byte[] value = splitValue.getBytes(UTF_8);
        byte[] key = Arrays.copyOf(value, value.length + suffix.length);
        System.arraycopy(suffix, 0, key, value.length, suffix.length);
        return key;
    }

    private @Nullable String text(Row row, int column) {
        if (!row.isPresent(column)) {
            throw new BadRowException(
                    KafkaCodes.SPLIT_KEY,
                    "The row lacks the column " + table.columnName(column) + ", which chooses its Kafka partition.",
                    "Keep that column in the job's filters, or name another as the rule's splitkey.");
        }
        return row.textOrNull(column);
    }
}
