package io.duckula.ops.catalog;

import io.duckula.common.source.catalog.TableSummary;
import io.duckula.ops.catalog.SyncPlan.Pick;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Proposes which tables are children of which, for the user to confirm. */
public final class JoinGuess {

    private JoinGuess() {}

    /** Makes each table a child of one that it has a foreign key to, as far as two levels allow. */
    public static List<Pick> of(List<TableSummary> tables) {
        List<Pick> picks = new ArrayList<>();
        for (TableSummary table : tables) {
            picks.add(parents(table, tables).stream()
                    .filter(parent -> parents(parent, tables).isEmpty())
                    .findFirst()
                    .map(parent -> new Pick(table.name(), parent.name(), foreignKey(table, parent)))
                    .orElseGet(() -> new Pick(table.name(), null, "")));
        }
        return picks;
    }

    private static List<TableSummary> parents(TableSummary child, List<TableSummary> tables) {
        return tables.stream()
                .filter(parent ->
                        !parent.equals(child) && declared(child, parent).isPresent())
                .toList();
    }

    private static Optional<String> declared(TableSummary child, TableSummary parent) {
        return child.foreignKeys().stream()
                .filter(foreignKey -> foreignKey.parent().equals(parent.name())
                        && foreignKey.parentColumns().equals(parent.key()))
                .map(foreignKey -> String.join(",", foreignKey.columns()))
                .findFirst();
    }

    /** The declared foreign key, else a column such as {@code user_id} for {@code user_info}, else empty text. */
    public static String foreignKey(TableSummary child, TableSummary parent) {
        String parentName = parent.name().table().toLowerCase(Locale.ROOT);
        return declared(child, parent)
                .or(() -> child.columns().stream()
                        .filter(column -> column.matches("(?i).{2,}_?id") && parentName.startsWith(stem(column)))
                        .max(Comparator.comparingInt(String::length)))
                .orElse("");
    }

    private static String stem(String column) {
        return column.toLowerCase(Locale.ROOT).replaceFirst("_?id$", "");
    }
}
