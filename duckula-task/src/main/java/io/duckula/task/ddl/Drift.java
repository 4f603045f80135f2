package io.duckula.task.ddl;

import io.duckula.common.source.catalog.TableName;
import io.duckula.task.schema.ForeignKey;
import io.duckula.task.schema.TableSchema;
import io.duckula.task.value.SqlNames;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * A warning that a table's rows changed, or will, without row events.
 *
 * @param table whose rows; the warning matters only if it is captured
 * @param key the same whenever this kind of thing happens to this table
 */
public record Drift(TableName table, String key, String message, String cure) {
    private static final String RESYNC =
            "Run `duckula resync ID` for the table, or clear this warning if the target need not follow.";

    /** The warning for a table that has a cascading foreign key, if it has one. */
    public static Optional<Drift> ofCascades(TableName table, TableSchema schema) {
        String names = schema.foreignKeys().stream()
                .filter(ForeignKey::cascades)
                .map(key -> SqlNames.quote(key.name()))
                .collect(Collectors.joining(", "));
        if (names.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(
                new Drift(
                        table,
                        "cascade:" + table,
                        "Changes to a parent table cascade to " + table + " through the foreign key " + names
                                + ", and the binlog may not show the rows that a cascade deletes or updates.",
                        "Make those changes with statements of their own instead of CASCADE or SET NULL, or run `duckula resync ID` regularly."));
    }

    /** {@code what} continues a sentence that starts with the table's name. */
    static Drift of(String kind, TableName table, String what) {
        return new Drift(
                table,
                kind + ":" + table,
                "Table " + table + " " + what + ". The binlog has no row events for that.",
                RESYNC);
    }
}
