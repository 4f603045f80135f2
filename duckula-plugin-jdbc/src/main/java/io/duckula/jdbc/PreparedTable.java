package io.duckula.jdbc;

import io.duckula.plugin.FatalException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.Comparison;
import io.duckula.plugin.receiver.Recovery;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One definition of a source's table, once the target has been readied for it.
 *
 * @param readsBack whether the table may have triggers that the user cannot see
 */
record PreparedTable(TableMapping mapping, UniqueClashes clashes, boolean readsBack) {
    /** Starts the name of a note that keeps the whole name of a table which the server has shortened. */
    private static final String SHORTENED = "jdbc.name:";

    /** The target cannot take the table. */
    static final class UnfitException extends FatalException {
        private static final long serialVersionUID = 1L;

        /** Whether updating the schema would mend it. */
        final boolean outdated;

        UnfitException(Finding error, boolean outdated) {
            super(error.code(), error.problem(), error.cure());
            this.outdated = outdated;
        }
    }

    /** Throws {@link FatalException} if the target cannot take the table. */
    static PreparedTable of(Table source, JdbcSession session, PluginContext context) {
        JdbcSettings settings = session.settings();
        TargetSchema schema = new TargetSchema(session);
        requireOwnName(schema.nameOf(source), session.server(), context);
        TargetTable target = schema.prepare(source, Recovery.of(context));
        Finding error = TableCheck.firstError(TableCheck.of(source, target, settings, context))
                .orElse(null);
        if (error != null) {
            throw new UnfitException(
                    error,
                    TableCheck.firstError(TableCheck.of(source, schema.planned(source, target), settings, context))
                            .isEmpty());
        }
        TableMapping mapping = TableMapping.of(source, target, session.dialect());
        boolean readsBack = !settings.firesTriggers()
                && !target.hasMarkedKey()
                && !session.dialect().showsTriggers(session, target.name());
        session.commit();
        return new PreparedTable(
                mapping, new UniqueClashes(source, mapping, new SourceCollations(source, context)), readsBack);
    }

    static void requireOwnName(TargetName name, Server server, PluginContext context) {
        TargetName stored = server.asStored(name);
        if (stored.toString().length() < name.toString().length()) {
            String first = context.recall(SHORTENED + stored);
            if (first != null && !first.equals(name.toString())) {
                throw JdbcPreflight.sameTable(first, name);
            }
            context.remember(SHORTENED + stored, name.toString());
        }
    }

    /** Throws {@link FatalException} if the open transaction has stored other values than the last of these rows for each key. */
    void requireStoredAsSent(JdbcSession session, List<Row> rows) {
        Map<List<String>, Row> last = new LinkedHashMap<>();
        rows.forEach(row -> last.put(mapping.keyTexts(row), row));

        for (Comparison stored : StoredRows.compare(session, mapping, List.copyOf(last.values()), false)) {
            if (mapping.fields().stream()
                    .anyMatch(field -> !field.inKey()
                            && stored.fields().contains(field.source().name()))) {
                throw new FatalException(
                        JdbcCodes.TRIGGER,
                        "The target's table " + mapping.target().name() + " has stored other values in "
                                + stored.fields()
                                + " than it was given, most likely by a trigger that the user cannot see. Nothing was committed.",
                        "Look for it with SHOW TRIGGERS, and drop it. If it is meant to fire, give the middleware `onTrigger: fire`.");
            }
        }
    }
}
