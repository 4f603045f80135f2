package io.duckula.format;

import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * What the formats with type codes tell beside those codes. The numbers are positions among the table's columns.
 *
 * @param text the columns whose code says Base64, but which are in the clear
 * @param binary the columns whose code says text, but which are Base64
 * @param timeZone empty if it is UTC or the table has no dates
 */
public record Details(
        List<Integer> key, List<Integer> unsigned, List<Integer> text, List<Integer> binary, String timeZone) {
    private static final Details IMPLIED = new Details(List.of(0), List.of(), List.of(), List.of(), "");
    private static final Set<ColumnType> ZONED = Set.of(ColumnType.DATE, ColumnType.DATETIME, ColumnType.TIMESTAMP);

    public static Details of(Table table) {
        Predicate<Column> binary = column -> column.type().isBinary();
        Predicate<Column> looksBinary = column -> TypeCodes.impliesBase64(TypeCodes.of(column));
        return new Details(
                table.key(),
                positions(table, Column::unsigned),
                positions(table, looksBinary.and(binary.negate())),
                positions(table, binary.and(looksBinary.negate())),
                timeZone(table));
    }

    /** Whether a reader would assume the same without them. */
    public boolean areImplied() {
        return equals(IMPLIED);
    }

    /** The zone that a reader must be told; empty if it is UTC or the table has no dates. */
    public static String timeZone(Table table) {
        boolean zoned = table.columns().stream().anyMatch(column -> ZONED.contains(column.type()));
        return zoned && !table.zone().normalized().equals(ZoneOffset.UTC)
                ? table.zone().getId()
                : "";
    }

    /** The positions of the columns that an image does not carry. */
    public static List<Integer> absent(Row row) {
        return IntStream.range(0, row.table().columns().size())
                .filter(column -> !row.isPresent(column))
                .boxed()
                .toList();
    }

    /** The transaction's GTID, then the executed sets of other servers if there are any. */
    public static String gtid(Origin origin) {
        String own = origin.transactionId();
        String others = own.isEmpty() ? null : origin.attribute("otherGtids");
        return others == null || others.isEmpty() ? own : own + "," + others;
    }

    private static List<Integer> positions(Table table, Predicate<Column> test) {
        return IntStream.range(0, table.columns().size())
                .filter(position -> test.test(table.columns().get(position)))
                .boxed()
                .toList();
    }
}
