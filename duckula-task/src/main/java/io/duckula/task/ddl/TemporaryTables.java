package io.duckula.task.ddl;

import io.duckula.common.source.catalog.TableName;
import io.duckula.task.schema.DatabaseState;
import io.duckula.task.schema.MysqlCatalog;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A session that logs statements logs those on its temporary tables too, under names that lasting tables may also have.
 * The event's flag does not tell them apart, since it is set on everything that a routine does after touching any
 * temporary table. So the catalog also remembers which tables a logged temporary table shadows.
 */
final class TemporaryTables {
    private TemporaryTables() {}

    /** Whether a logged temporary table has this name. */
    static boolean isShadowed(MysqlCatalog catalog, TableName table) {
        DatabaseState database = catalog.database(table.database());
        return database != null
                && database.shadowed().contains(catalog.canonical(table).table());
    }

    /** CREATE TEMPORARY TABLE if {@code created}, otherwise DROP TEMPORARY TABLE. */
    record Shadow(List<TableName> tables, boolean created) implements Action {
        @Override
        public void apply(CatalogEdit edit) {
            MysqlCatalog catalog = edit.catalog();
            for (TableName table : tables) {
                DatabaseState database = catalog.database(table.database());
                if (database != null) {
                    Set<String> shadowed = new HashSet<>(database.shadowed());
                    shadowed.remove(catalog.canonical(table).table());
                    if (created && catalog.entry(table) != null) {
                        shadowed.add(catalog.canonical(table).table());
                    }
                    catalog.putDatabase(
                            table.database(), new DatabaseState(database.charset(), database.listed(), shadowed));
                }
            }
        }

        /** Later statements on the temporary table have by now been undone on the lasting one. */
        @Override
        public void undo(CatalogEdit edit) {
            if (created) {
                tables.stream()
                        .filter(table -> edit.catalog().find(table) != null)
                        .forEach(edit::forget);
            }
        }
    }

    /** A flagged statement, which counts unless its subject is a temporary table. */
    record Unless(TableName subject, Action action) implements Action {
        @Override
        public void apply(CatalogEdit edit) {
            if (!edit.catalog().isAbsent(subject) && !isShadowed(edit.catalog(), subject)) {
                action.apply(edit);
            }
        }

        @Override
        public void undo(CatalogEdit edit) {
            action.undo(edit);
        }
    }
}
