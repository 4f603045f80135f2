package io.duckula.jdbc;

import io.duckula.plugin.BadRowException;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.change.UniqueKey;
import java.util.List;
import java.util.function.Consumer;

/**
 * Deals with a row that holds one of another's unique values in the target. If the source has that same key, the two cannot both be
 * current, and the one in the target gives way. Under any other key both may be, so the clash is a bad row.
 */
record UniqueClashes(Table source, TableMapping mapping, SourceCollations collations) {
    /** Whether two rows that meet in this key of the target would meet in one of the source's too. */
    boolean isSourcesToo(TargetKey key) {
        List<String> own = source.keyNames();
        List<UniqueKey> known =
                source.uniqueKeys().isEmpty() && !own.isEmpty() ? List.of(UniqueKey.of(own)) : source.uniqueKeys();
        return known.stream()
                .anyMatch(unique -> unique.columns().stream().allMatch(column -> implies(key, unique, column)));
    }

    private boolean implies(TargetKey key, UniqueKey unique, String column) {
        return fieldsOf(key).stream()
                .filter(field -> field.source().name().equals(column) && !field.lossy())
                .anyMatch(field -> {
                    int prefix = key.prefix(field.target().name());
                    return (prefix == 0 || (unique.prefix(column) > 0 && prefix >= unique.prefix(column)))
                            && collations.coversTarget(field);
                });
    }

    List<ColumnMapping> fieldsOf(TargetKey key) {
        return mapping.matched().stream()
                .filter(field -> key.columns().contains(field.target().name()))
                .toList();
    }

    /** Deletes the rows that are in this one's way, showing each condition to {@code beforeDelete}, and says whether there were any. */
    boolean displace(JdbcSession session, Row row, Consumer<Consumer<Sql>> beforeDelete) {
        boolean any = false;
        for (TargetKey key : mapping.target().uniqueKeys()) {
            List<ColumnMapping> fields = fieldsOf(key);
            Consumer<Sql> rivals = sql -> writeRivals(sql, session.dialect(), key, row);
            if (fields.size() < key.columns().size()
                    || !fields.stream().allMatch(field -> row.hasValue(field.index()))
                    || !session.exists(Sql.of("SELECT 1 FROM " + mapping.quoted() + " WHERE ")
                            .with(rivals))) {
                continue;
            }
            if (!isSourcesToo(key)) {
                throw new BadRowException(
                        JdbcCodes.UNIQUE,
                        "In the target's table " + mapping.target().name() + ", another row has the same "
                                + String.join(", ", key.columns()) + " under the unique key " + key.name()
                                + ". The source is not known to have that key, with that collation and prefix, so both rows may be live.",
                        "Drop that key in the target, or declare it as the source does.");
            }
            beforeDelete.accept(rivals);
            any |= session.execute(Sql.of("DELETE FROM " + mapping.quoted() + " WHERE ")
                            .with(rivals))
                    > 0;
        }
        return any;
    }

    private void writeRivals(Sql sql, Dialect dialect, TargetKey key, Row row) {
        for (ColumnMapping field : fieldsOf(key)) {
            int prefix = key.prefix(field.target().name());
            dialect.literal(
                    sql.append(
                            prefix == 0 ? field.quoted() + "=(" : "LEFT(" + field.quoted() + "," + prefix + ")=LEFT("),
                    field,
                    row);
            sql.append(prefix == 0 ? ") AND " : "," + prefix + ") AND ");
        }
        dialect.matchKey(sql.append("NOT "), mapping, row);
    }
}
