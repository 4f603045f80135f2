package io.duckula.jdbc;

import io.duckula.plugin.FatalException;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.change.SchemaChange;
import io.duckula.plugin.change.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Raises a warning wherever the target's tables part from the source's without an error. */
final class DriftWatch {
    private final PluginContext context;

    /** The latest definition that this run has seen of each table. */
    private final Map<List<String>, Table> seen = new HashMap<>();

    DriftWatch(PluginContext context) {
        this.context = context;
    }

    /** A table without declared types is gone, or comes from a message that would not show all changes. */
    void note(Table source) {
        boolean complete = !source.columns().isEmpty()
                && source.columns().stream()
                        .noneMatch(column -> column.declaredType().isEmpty());
        seen.compute(nameOf(source), (name, earlier) -> complete ? source : null);
    }

    private static List<String> nameOf(Table source) {
        return List.of(source.database(), source.name());
    }

    boolean doesMoreThanAdd(Table altered, String sql, @Nullable TargetTable target) {
        return Alteration.doesMoreThanAdd(
                seen.get(nameOf(altered)),
                altered,
                sql,
                target != null && target.uniqueKeys().size() > 1);
    }

    /** Whether the target has every stored column that is new. */
    boolean addsNothingTo(TargetTable target, Table altered) {
        Table before = seen.get(nameOf(altered));
        return altered.columns().stream()
                .filter(column -> !column.generated() && (before == null || before.indexOf(column.name()) < 0))
                .allMatch(column -> target.column(column.name()).isPresent());
    }

    void notCarriedOver(Table source, SchemaChange change, TargetName target) {
        context.warn(
                "jdbc-ddl:" + source.qualifiedName(),
                change.kind() + " TABLE on " + source.qualifiedName() + " was not carried over to the target's table "
                        + target
                        + (change.sql().isBlank() ? "." : ": " + change.sql().strip() + "."),
                "Make the same change there and run `duckula resync ID`, or clear this warning if the target need not follow.");
    }

    /** Throws {@link FatalException} if the target would take keys for one that the source keeps apart by their case. */
    void judge(Table source, TableMapping mapping) {
        TargetName target = mapping.target().name();
        for (ColumnMapping field : mapping.key()) {
            String collation = field.target().collation().replace("utf8mb3", "utf8");
            String sources =
                    collation.isEmpty() || collation.endsWith("_bin") ? null : collationAtSource(source, field);
            if (sources == null || sources.equals(collation)) {
                continue;
            }
            String problem = "The key column " + field.target().name() + " of the target's table " + target
                    + " has the collation " + field.target().collation()
                    + ", unlike the source's. Rows whose keys only it holds equal overwrite each other.";
            String cure = "Give it the source's collation or a binary one, and run `duckula resync ID`.";
            if (collation.endsWith("_ci") && !sources.endsWith("_ci")) {
                throw new FatalException(JdbcCodes.COLLATION, problem, cure);
            }
            context.warn("jdbc-collation:" + target, problem, cure);
        }
    }

    private @Nullable String collationAtSource(Table source, ColumnMapping field) {
        try {
            List<List<@Nullable String>> rows = context.query(
                    "SELECT REPLACE(COLLATION_NAME, 'utf8mb3', 'utf8') FROM information_schema.COLUMNS"
                            + " WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? AND COLUMN_NAME = ?",
                    List.of(source.database(), source.name(), field.source().name()),
                    1);
            return rows.isEmpty() ? null : rows.get(0).get(0);
        } catch (FatalException noSourceToAsk) {
            return null;
        }
    }
}
