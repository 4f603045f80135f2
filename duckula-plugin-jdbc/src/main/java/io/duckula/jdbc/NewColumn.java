package io.duckula.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.plugin.change.Table;
import io.duckula.plugin.change.UniqueKey;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.zip.CRC32;

/**
 * A column as duckula defines it in the target. Only a key's columns are NOT NULL.
 *
 * @param type as SQL
 * @param prefix the length of the source's key on it, or 0
 */
record NewColumn(String name, String type, boolean inKey, int prefix) {
    /** The definitions of all of a table's columns, in order. */
    static List<NewColumn> of(Table source, Dialect dialect, Server server) {
        List<String> key =
                TableMapping.keyOf(source).stream().map(source::columnName).toList();
        Optional<UniqueKey> declared = source.uniqueKeys().stream()
                .filter(unique -> Set.copyOf(unique.columns()).equals(Set.copyOf(key)))
                .findFirst();
        return source.columns().stream()
                .map(column -> key.contains(column.name())
                        ? new NewColumn(
                                column.name(),
                                dialect.type(column, key.size(), server),
                                true,
                                declared.map(unique -> unique.prefix(column.name()))
                                        .orElse(0))
                        : new NewColumn(column.name(), dialect.type(column, 0, server), false, 0))
                .toList();
    }

    /** Its comment, by which a later run knows the column for duckula's, and sees whether the source's type has changed since. */
    String mark() {
        CRC32 digest = new CRC32();
        digest.update((type + " " + inKey + " " + prefix).getBytes(UTF_8));
        return TargetColumn.MARK + HexFormat.of().toHexDigits((int) digest.getValue());
    }

    NewColumn retyped(String other) {
        return new NewColumn(name, other, inKey, prefix);
    }

    /** The column that the target then has. */
    TargetColumn asStored(boolean postgres) {
        return new TargetColumn(
                name, type, ValueType.parse(type, postgres), "", "", !inKey, TargetColumn.Filling.NOTHING, "", mark());
    }
}
