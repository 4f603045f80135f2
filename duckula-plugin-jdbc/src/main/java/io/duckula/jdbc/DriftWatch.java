package io.duckula.jdbc;

import io.duckula.plugin.FatalException;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.change.SchemaChange;
import io.duckula.plugin.change.Table;
import java.util.List;
import java.util.regex.Pattern;

/** Raises a warning wherever the target's tables part from the source's without an error. */
final class DriftWatch {
    /** Both err towards a warning, since a name or a comment may hold such a word. */
    private static final Pattern ADDS = Pattern.compile("(?i)\\badd\\b");

    private static final Pattern DOES_MORE = Pattern.compile(
            "(?i)\\b(drop|modify|change|rename|convert|index|key|unique|constraint|check|partition|fulltext|spatial|as)\\b");

    private final PluginContext context;

    DriftWatch(PluginContext context) {
        this.context = context;
    }

    static boolean onlyAddsColumns(SchemaChange change) {
        return change.kind() == SchemaChange.Kind.ALTER
                && ADDS.matcher(change.sql()).find()
                && !DOES_MORE.matcher(change.sql()).find();
    }

    void notCarriedOver(Table source, SchemaChange change, TargetName target) {
        context.warn(
                "jdbc-ddl:" + source.qualifiedName(),
                change.kind() + " TABLE on " + source.qualifiedName() + " was not carried over to the target's table "
                        + target + ".",
                "Make the same change there and run `duckula verify DUMP_ID --repair`, or clear this warning if the target need not follow.");
    }

    void judge(Table source, Mapping mapping) {
        TargetName target = mapping.target().name();

        for (Field field : mapping.key()) {
            String collation = field.target().collation();
            if (!collation.isEmpty() && !collation.endsWith("_bin") && differsAtSource(source, field)) {
                context.warn(
                        "jdbc-collation:" + target,
                        "The key column " + field.target().name() + " of the target's table " + target
                                + " has the collation " + collation
                                + ", unlike the source's. Rows whose keys only it holds equal overwrite each other.",
                        "Give it the source's collation or a binary one, and run `duckula verify DUMP_ID --repair`.");
            }
        }
    }

    private boolean differsAtSource(Table source, Field field) {
        try {
            return !context.query(
                            "SELECT 1 FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?"
                                    + " AND COLUMN_NAME = ? AND REPLACE(COLLATION_NAME, 'utf8mb3', 'utf8') <> ?",
                            List.of(
                                    source.database(),
                                    source.name(),
                                    field.source().name(),
                                    field.target().collation().replace("utf8mb3", "utf8")),
                            1)
                    .isEmpty();
        } catch (FatalException noSourceToAsk) {
            return false;
        }
    }
}
