package io.duckula.task.ddl;

import io.duckula.common.job.JobContext;
import io.duckula.common.request.Cause;
import io.duckula.common.source.catalog.TableName;
import io.duckula.task.schema.ForeignKey;
import io.duckula.task.schema.TableSchema;
import io.duckula.task.value.SqlNames;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Says that a table's rows changed, or will, without row events.
 *
 * @param table whose rows; it matters only if that is captured
 * @param kind as {@link Cause#kind}
 */
public record Drift(TableName table, String kind, String message, String cure) {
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
                        "cascade",
                        "Changes to a parent table cascade to " + table + " through the foreign key " + names
                                + ", and the binlog may not show the rows that a cascade deletes or updates.",
                        "Make those changes with statements of their own instead of CASCADE or SET NULL, or run `duckula resync ID` regularly."));
    }

    /** {@code what} continues a sentence that starts with the table's name. */
    static Drift of(String kind, TableName table, String what) {
        return new Drift(
                table, kind, "Table " + table + " " + what + ". The binlog has no row events for that.", RESYNC);
    }

    /** The key of its warning. */
    public String key() {
        return kind + ":" + table;
    }

    /** A cascading key is no drift in itself, and needs no warning where each cascade is repaired. */
    public void announce(JobContext context) {
        if (!kind.equals(Cause.CASCADE)) {
            context.drifted(toCause());
        } else if (!withdrawIfRepaired(context)) {
            toCause().warn(context);
        }
    }

    /** Clears its warning if the job repairs such causes, and says whether it does. */
    public boolean withdrawIfRepaired(JobContext context) {
        boolean repaired = context.wouldRepair(toCause());
        if (repaired) {
            context.clearWarning(key());
        }
        return repaired;
    }

    private Cause toCause() {
        return new Cause(kind, List.of(table), effect(), message, cure);
    }

    private Cause.Effect effect() {
        return switch (kind) {
            case "truncate", "drop", "alter-ignore", "engine" -> Cause.Effect.REMOVED;
            case "columns" -> Cause.Effect.WRITTEN;
            default -> Cause.Effect.UNKNOWN;
        };
    }
}
