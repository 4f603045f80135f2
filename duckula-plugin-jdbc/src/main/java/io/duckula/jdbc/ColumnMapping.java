package io.duckula.jdbc;

import io.duckula.plugin.BadRowException;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.Table;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.stream.Stream;

/**
 * A column of the source, and the target's column for it.
 *
 * @param index where the source's rows have it
 * @param from the source's type
 * @param quoted the target's name for it, as SQL
 * @param lossy whether the rule lets the target change its values
 * @param plain whether the target reads each value's own text as that value
 * @param sameLabels whether both are of one kind, with the same labels in the same order
 * @param sessionZone the zone in which the server reads an instant
 */
record ColumnMapping(
        int index,
        Column source,
        ValueType from,
        TargetColumn target,
        String quoted,
        boolean inKey,
        boolean lossy,
        boolean plain,
        boolean sameLabels,
        ZoneId sessionZone) {
    static ColumnMapping of(Table table, int index, TargetColumn target, boolean inKey, Dialect dialect) {
        Column column = table.columns().get(index);
        ValueType from = ValueType.of(column);
        ValueType to = target.type();
        boolean plain = switch (to.kind()) {
            case INTEGER, DECIMAL ->
                (from.kind() == TypeKind.INTEGER || from.kind() == to.kind())
                        && (to.postgres() || !from.postgres())
                        && to.holds(from);
            case TEXT -> from.kind().isText() && to.holds(from);
            default -> false;
        };
        return new ColumnMapping(
                index,
                column,
                from,
                target,
                dialect.quote(target.name()),
                inKey,
                allowsLoss(table, column),
                plain,
                from.kind() == to.kind()
                        && from.labels().stream()
                                .map(MysqlValues::asInCatalog)
                                .toList()
                                .equals(to.labels()),
                ZoneOffset.UTC);
    }

    static boolean allowsLoss(Table table, Column column) {
        return Stream.of(table.rule().items().getOrDefault("allowloss", "").split(",", -1))
                .anyMatch(name -> name.strip().equalsIgnoreCase(column.name()));
    }

    ValueType to() {
        return target.type();
    }

    ColumnMapping inZone(ZoneId zone) {
        return new ColumnMapping(index, source, from, target, quoted, inKey, lossy, plain, sameLabels, zone);
    }

    /** Refuses the row unless the condition holds or the loss is allowed. {@code what} continues a sentence about the value. */
    void require(boolean condition, String what) {
        if (!condition && !lossy) {
            throw refusal(what);
        }
    }

    BadRowException refusal(String what) {
        return new BadRowException(
                JdbcCodes.BAD_ROW,
                "The target's column " + target.name() + ", of the type " + to().family()
                        + ", cannot hold the value of " + source.name() + ", which " + what + ".",
                "Change that column. If the target may round or trim this value, name the column in the rule item allowLoss.");
    }
}
