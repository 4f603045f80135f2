package io.duckula.task.ddl;

import io.duckula.task.schema.ForeignKey;
import io.duckula.task.schema.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Follows a table's foreign keys and the names that the server gives them. */
final class ForeignKeys {
    private static final String GENERATED = "_ibfk_";

    private ForeignKeys() {}

    static List<ForeignKey> edit(TableSchema old, Clauses clauses, String table, String engine) {
        // These engines read a foreign key and keep only its index.
        if (Set.of("myisam", "memory", "aria", "csv", "archive", "blackhole", "mrg_myisam")
                .contains(engine)) {
            return List.of();
        }
        List<ForeignKey> keys = new ArrayList<>(old.foreignKeys());
        keys.removeIf(key -> Stream.concat(clauses.droppedForeignKeys.stream(), clauses.droppedConstraints.stream())
                .anyMatch(key.name()::equalsIgnoreCase));
        int number = old.foreignKeys().stream()
                .mapToInt(key -> generatedNumber(key.name(), table))
                .max()
                .orElse(0);
        for (Clauses.ForeignKeyClause clause : clauses.foreignKeys) {
            ForeignKey key = clause.key();
            if (key.name().isEmpty()) {
                keys.add(new ForeignKey(table + GENERATED + ++number, key.cascades()));
            } else if (!clause.ifNotExists()
                    || old.foreignKeys().stream()
                            .noneMatch(other -> other.name().equalsIgnoreCase(key.name()))) {
                keys.add(key);
            }
        }
        return keys;
    }

    /** Generated names follow their table's. */
    static TableSchema afterRename(TableSchema schema, String from, String to) {
        List<ForeignKey> keys = schema.foreignKeys().stream()
                .map(key -> key.name().startsWith(from + GENERATED)
                        ? new ForeignKey(to + key.name().substring(from.length()), key.cascades())
                        : key)
                .toList();
        return TableSchema.of(
                schema.columns(), schema.charset(), schema.engine(), schema.indexes(), keys, schema.rowEnd());
    }

    private static int generatedNumber(String name, String table) {
        String digits = name.startsWith(table + GENERATED) ? name.substring(table.length() + GENERATED.length()) : "";
        boolean number = !digits.isEmpty()
                && digits.length() < 9
                && digits.chars().allMatch(digit -> digit >= '0' && digit <= '9');
        return number ? Integer.parseInt(digits) : 0;
    }
}
