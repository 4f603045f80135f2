package io.duckula.jdbc;

import io.duckula.plugin.BadRowException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * How one version of a source table is written.
 *
 * @param quoted the target's name, as SQL
 * @param fields the columns that take values
 * @param otherKeys the unique keys through which two rows with different keys could collide
 */
record TableMapping(
        TargetTable target,
        String quoted,
        List<ColumnMapping> fields,
        List<ColumnMapping> key,
        List<Set<String>> otherKeys) {
    /** Throws {@link FatalException} unless the target finds rows by the source's key. */
    static TableMapping of(Table source, TargetTable target, Dialect dialect) {
        Map<Integer, ColumnMapping> matched = new TreeMap<>();
        for (int index = 0; index < source.columns().size(); index++) {
            Column column = source.columns().get(index);
            TargetColumn twin = target.column(column.name()).orElse(null);
            if (twin != null) {
                matched.put(index, new ColumnMapping(index, column, twin, dialect.quote(twin.name())));
            }
        }
        List<Integer> keyColumns = keyOf(source);
        List<ColumnMapping> key = keyColumns.stream()
                .filter(matched::containsKey)
                .map(matched::get)
                .toList();
        Set<String> keyNames = names(key);
        if (key.size() < keyColumns.size() || !target.uniqueKeys().contains(keyNames)) {
            throw new FatalException(
                    JdbcCodes.NO_KEY,
                    "The target's table " + target.name() + " has no unique key on exactly "
                            + keyColumns.stream()
                                    .map(index -> source.columns().get(index).name())
                                    .toList()
                            + ", the key of " + source.qualifiedName() + ".",
                    "Add one, or name the columns of one that it has with the rule item key.");
        }
        Set<String> fromSource = names(matched.values());
        Predicate<String> followsSource = name -> fromSource.contains(name)
                || target.column(name).map(TargetColumn::generated).orElse(true);
        return new TableMapping(
                target,
                target.name().quoted(dialect),
                matched.values().stream()
                        .filter(field -> !field.target().generated())
                        .toList(),
                key,
                target.uniqueKeys().stream()
                        .filter(other ->
                                !other.containsAll(keyNames) && other.stream().allMatch(followsSource))
                        .toList());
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
}
