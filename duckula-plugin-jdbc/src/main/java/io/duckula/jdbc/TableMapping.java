package io.duckula.jdbc;

import io.duckula.plugin.BadRowException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * How one version of a source table is written.
 *
 * @param quoted the target's name, as SQL
 * @param matched the columns that both tables have
 * @param fields those of them that take values
 * @param missing the stored columns that the target lacks
 * @param ownKey the target's unique key on the columns of {@code key}
 */
record TableMapping(
        TargetTable target,
        String quoted,
        List<ColumnMapping> matched,
        List<ColumnMapping> fields,
        List<ColumnMapping> key,
        List<Column> missing,
        TargetKey ownKey) {

    /** Throws {@link FatalException} unless the target finds rows by the source's key. {@link TableCheck} judges all else. */
    static TableMapping of(Table source, TargetTable target, Dialect dialect) {
        List<Integer> keyColumns = keyOf(source);
        Map<Integer, ColumnMapping> matched = new TreeMap<>();
        List<Column> missing = new ArrayList<>();
        for (int index = 0; index < source.columns().size(); index++) {
            Column column = source.columns().get(index);
            TargetColumn twin = target.column(column.name()).orElse(null);
            if (twin != null) {
                matched.put(index, ColumnMapping.of(source, index, twin, keyColumns.contains(index), dialect));
            } else if (!column.generated()) {
                missing.add(column);
            }
        }
        List<ColumnMapping> key = keyColumns.stream()
                .filter(matched::containsKey)
                .map(matched::get)
                .toList();
        TargetKey ownKey = target.uniqueKeys().stream()
                .filter(unique ->
                        key.size() == keyColumns.size() && unique.columns().equals(names(key)))
                .findFirst()
                .orElseThrow(() -> new FatalException(
                        JdbcCodes.NO_KEY,
                        "The target's table " + target.name() + " has no unique key on exactly "
                                + keyColumns.stream().map(source::columnName).toList()
                                + ", the key of " + source.qualifiedName() + ".",
                        "Add one, or name the columns of one that it has with the rule item key."));
        return new TableMapping(
                target,
                target.name().quoted(dialect),
                List.copyOf(matched.values()),
                matched.values().stream()
                        .filter(field -> !field.target().generated())
                        .toList(),
                key,
                missing,
                ownKey);
    }

    /** The columns that must read back equal. A virtual one is computed in each reader's own zone. */
    List<ColumnMapping> compared() {
        return matched.stream()
                .filter(field -> !field.lossy() && field.target().filling() != TargetColumn.Filling.VIRTUAL)
                .toList();
    }

    /** The columns of the key in which the target holds different values equal, by a collation or a prefix. */
    List<ColumnMapping> looseKey() {
        return key.stream()
                .filter(field -> !field.lossy()
                        && (!field.target().comparesExactly()
                                || ownKey.prefix(field.target().name()) > 0))
                .toList();
    }

    /** Whether rows with different keys can meet in a unique key of the target. */
    boolean canClash() {
        return target.uniqueKeys().size() > 1 || !looseKey().isEmpty();
    }

    /** Whether the target prints each value of the key as the source does. */
    boolean hasPlainKey() {
        return key.stream().allMatch(field -> field.plain() && !field.lossy());
    }

    List<String> keyTexts(Row row) {
        List<String> texts = new ArrayList<>(key.size());
        key.forEach(field -> texts.add(row.text(field.index())));
        return texts;
    }

    boolean canHoldKeyOf(Row row) {
        try {
            for (ColumnMapping field : key) {
                if (!field.plain()) {
                    Conversion.of(field, row);
                }
            }
            return true;
        } catch (BadRowException neverWritten) {
            return false;
        }
    }

    private static Set<String> names(Collection<ColumnMapping> fields) {
        return fields.stream().map(field -> field.target().name()).collect(Collectors.toSet());
    }

    /** The columns that identify a row. Throws {@link FatalException} if there are none. */
    static List<Integer> keyOf(Table source) {
        String named = source.rule().item("key");
        List<Integer> key = named == null
                ? source.key()
                : Arrays.stream(named.split(",", -1))
                        .map(name -> source.indexOf(name.strip()))
                        .toList();
        if (key.isEmpty()) {
            throw new FatalException(
                    JdbcCodes.NO_KEY,
                    source.qualifiedName() + " has no key, so its changes cannot be repeated safely.",
                    "Add a primary key, name unique columns with the rule item key, or leave the table out.");
        }
        if (key.contains(-1)) {
            throw new FatalException(
                    JdbcCodes.NO_KEY,
                    source.qualifiedName() + " lacks a column of the key '" + named + "'.",
                    "Correct the rule.");
        }
        return key;
    }

    /** The fields that this image carries. */
    List<ColumnMapping> presentIn(Row row) {
        for (ColumnMapping field : fields) {
            if (!row.isPresent(field.index())) {
                return fields.stream()
                        .filter(each -> row.isPresent(each.index()))
                        .toList();
            }
        }
        return fields;
    }

    void requireKey(Row row) {
        for (ColumnMapping field : key) {
            if (!row.hasValue(field.index())) {
                throw new BadRowException(
                        JdbcCodes.BAD_ROW,
                        "A row of " + row.table().qualifiedName() + " has no value in its key column "
                                + field.source().name() + ".",
                        "Choose a key that is never NULL, and let no filter remove it.");
            }
        }
    }

    static boolean hasKey(Table source) {
        return !source.columns().isEmpty()
                && (!source.key().isEmpty() || source.rule().item("key") != null);
    }
}
