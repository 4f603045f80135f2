package io.duckula.common.deadletter;

import io.duckula.plugin.BadRowException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.LogicalType;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import java.time.ZoneId;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A change of a row as it is stored: values as text, with enough of the table to send them again.
 *
 * @param cells the columns in table order, without those that were too large or could not be read
 * @param whole false if a column is left out, so that the row must be read from the source again
 * @param filtering null if the values are as the source gave them
 */
public record ParkedChange(
        Operation operation,
        String database,
        String table,
        String zone,
        List<String> key,
        List<Cell> cells,
        boolean hasBefore,
        boolean whole,
        boolean needsLookup,
        long version,
        long commitTimeMillis,
        String position,
        String transactionId,
        @Nullable Filtering filtering) {

    /**
     * What was done to the values before they were stored.
     *
     * @param filters a digest of each filter that they have passed, and must not pass again
     * @param masked the columns whose stored values are not the source's
     */
    public record Filtering(List<String> filters, List<String> masked) {}

    /** One column's value in one image. */
    record Value(@Nullable String text) {}

    /** What a column of another source than MySQL is, beyond its family. */
    record Kind(
            String sqlDialect,
            String declaredType,
            LogicalType logicalType,
            @Nullable ColumnType elementType,
            @Nullable Kind element) {
        static @Nullable Kind of(Column column) {
            Column element = column.element();
            return column.sqlDialect().equals(Column.MYSQL) && column.logicalType() == LogicalType.NONE
                    ? null
                    : new Kind(
                            column.sqlDialect(),
                            column.declaredType(),
                            column.logicalType(),
                            element == null ? null : element.type(),
                            element == null ? null : of(element));
        }

        Column.Builder describe(String name, ColumnType type) {
            return Column.builder(name, type)
                    .sqlDialect(sqlDialect)
                    .declaredType(declaredType)
                    .logicalType(logicalType)
                    .element(
                            element == null || elementType == null
                                    ? null
                                    : element.describe(name, elementType).build());
        }
    }

    /** One column, with null for an image that does not carry it. */
    record Cell(
            String name,
            ColumnType type,
            int nativeType,
            boolean unsigned,
            boolean generated,
            int scale,
            @Nullable Kind kind,
            @Nullable Value before,
            @Nullable Value after) {
        long characters() {
            return Stream.of(before, after)
                    .mapToLong(value -> value == null || value.text() == null
                            ? 0
                            : value.text().length())
                    .sum();
        }

        Column column() {
            return (kind == null ? Column.builder(name, type) : kind.describe(name, type))
                    .nativeType(nativeType)
                    .unsigned(unsigned)
                    .generated(generated)
                    .scale(scale)
                    .build();
        }
    }

    public static ParkedChange of(Change change, @Nullable Filtering filtering) {
        Table table = change.table();
        List<Cell> cells = IntStream.range(0, table.columns().size())
                .mapToObj(column -> cell(change, column))
                .flatMap(Optional::stream)
                .toList();
        Origin origin = change.origin();
        return new ParkedChange(
                change.operation(),
                table.database(),
                table.name(),
                table.zone().getId(),
                table.keyNames(),
                cells,
                change.before() != null,
                cells.size() == table.columns().size(),
                change.needsLookup(),
                change.version(),
                origin.commitTimeMillis(),
                origin.position(),
                origin.transactionId(),
                filtering);
    }

    private static Optional<Cell> cell(Change change, int index) {
        Column column = change.table().columns().get(index);
        try {
            return Optional.of(new Cell(
                    column.name(),
                    column.type(),
                    column.nativeType(),
                    column.unsigned(),
                    column.generated(),
                    column.scale(),
                    Kind.of(column),
                    value(change.before(), index),
                    value(change.after(), index)));
        } catch (BadRowException unreadable) {
            return Optional.empty();
        }
    }

    private static @Nullable Value value(@Nullable Row image, int column) {
        return image == null || !image.isPresent(column) ? null : new Value(image.textOrNull(column));
    }

    /** Whether a replay has what it needs: the whole row, or a key to read it by. */
    boolean canBeReplayed() {
        return whole
                || (!key.isEmpty() && cells.stream().map(Cell::name).toList().containsAll(key));
    }

    /** This change without its largest column beside the key, so that small ones such as a parent's id stay longest. */
    Optional<ParkedChange> smaller() {
        return cells.stream()
                .filter(cell -> !key.contains(cell.name()))
                .max(Comparator.comparingLong(Cell::characters))
                .map(largest -> without(name -> name.equals(largest.name())));
    }

    /** This change without some columns, so that its row must be read from the source again. */
    public ParkedChange without(Predicate<String> names) {
        return new ParkedChange(
                operation,
                database,
                table,
                zone,
                key,
                cells.stream().filter(cell -> !names.test(cell.name())).toList(),
                hasBefore,
                false,
                needsLookup,
                version,
                commitTimeMillis,
                position,
                transactionId,
                filtering);
    }

    /** What is the same whenever this change is read again. A dumped row has another version in every dump. */
    String identity() {
        // A letter that 4.0.0 parked has the same identity as it had then.
        if (operation != Operation.READ || key.isEmpty()) {
            return toString().replace(" kind=null,", "");
        }
        return List.of(
                        database,
                        table,
                        cells.stream().filter(cell -> key.contains(cell.name())).toList())
                .toString()
                .replace(" kind=null,", "");
    }

    /** The table as far as it was kept, under the rule that applies to it now. */
    public Table table(Rule rule) {
        List<String> names = cells.stream().map(Cell::name).toList();
        return Table.builder(database, table)
                .columns(cells.stream().map(Cell::column).toList())
                .key(key.stream().map(names::indexOf).toList())
                .zone(ZoneId.of(zone))
                .rule(rule)
                .build();
    }

    /** The change, with rows of a table that equals {@link #table(Rule)}. */
    public Change restore(Table restored) {
        Change change = Change.of(
                operation,
                hasBefore ? row(restored, Cell::before) : null,
                operation == Operation.DELETE ? null : row(restored, Cell::after),
                Origin.of(commitTimeMillis, position, transactionId),
                version);
        return needsLookup || !whole ? change.needingLookup() : change;
    }

    private Row row(Table restored, Function<Cell, @Nullable Value> image) {
        @Nullable String[] texts = new String[cells.size()];
        BitSet absent = new BitSet();
        for (int column = 0; column < texts.length; column++) {
            Value value = image.apply(cells.get(column));
            absent.set(column, value == null);
            texts[column] = value == null ? null : value.text();
        }
        return Row.of(restored, texts, absent);
    }
}
