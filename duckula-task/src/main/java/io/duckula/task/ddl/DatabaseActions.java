package io.duckula.task.ddl;

import io.duckula.task.schema.DatabaseState;
import io.duckula.task.schema.MysqlCatalog;
import java.util.Objects;

/** The statements about a whole database. */
final class DatabaseActions {
    private DatabaseActions() {}

    /** CREATE DATABASE; {@code charset} is empty if unknown. */
    record Create(String name, String charset, Existing existing) implements Action {
        @Override
        public void apply(CatalogEdit edit) {
            MysqlCatalog catalog = edit.catalog();
            DatabaseState state = catalog.database(name);
            if (existing == Existing.KEEP && (state != null || !catalog.isServerListed())) {
                // Without a server the statement is taken at its word, though the database may have had tables before.
                if (!catalog.isServerListed() && edit.charsetOf(name).isEmpty()) {
                    new SetCharset(name, charset).apply(edit);
                }
                return;
            }
            if (existing == Existing.REPLACE) {
                new Drop(name).apply(edit);
            }
            catalog.removeDatabase(name);
            catalog.putDatabase(name, new DatabaseState(charset, true));
        }

        /** IF NOT EXISTS is left standing: had the database not existed, nothing earlier can have used it. */
        @Override
        public void undo(CatalogEdit edit) {
            if (existing == Existing.REPLACE) {
                new Drop(name).undo(edit);
            } else if (existing == Existing.REFUSE) {
                edit.catalog().removeDatabase(name);
            }
        }
    }

    /** ALTER DATABASE that sets the charset; {@code charset} is empty if unknown. */
    record SetCharset(String name, String charset) implements Action {
        @Override
        public void apply(CatalogEdit edit) {
            DatabaseState state = Objects.requireNonNullElse(edit.catalog().database(name), DatabaseState.UNKNOWN);
            edit.catalog().putDatabase(name, new DatabaseState(charset, state.listed(), state.shadowed()));
        }

        @Override
        public void undo(CatalogEdit edit) {
            new SetCharset(name, "").apply(edit);
        }
    }

    /** DROP DATABASE. */
    record Drop(String name) implements Action {
        @Override
        public void apply(CatalogEdit edit) {
            edit.catalog().tablesOf(name).forEach(edit::drop);
            edit.catalog().removeDatabase(name);
        }

        @Override
        public void undo(CatalogEdit edit) {
            edit.catalog().removeDatabase(name);
            edit.catalog().putDatabase(name, DatabaseState.UNKNOWN);
        }
    }
}
