package io.duckula.task.ddl;

import io.duckula.common.source.catalog.TableName;
import io.duckula.plugin.change.SchemaChange;
import io.duckula.task.schema.MysqlCatalog;
import java.util.List;
import java.util.regex.Pattern;

/** The SQL of one query event, understood as far as capture needs. Immutable. */
public sealed interface Statement
        permits Statement.Begin,
                Statement.Commit,
                Statement.Rollback,
                Statement.Savepoint,
                Statement.RollbackTo,
                Statement.Xa,
                Statement.Write,
                Statement.Irrelevant,
                Statement.Unrecognised,
                Ddl {

    /** Reads a statement. It never throws, whatever the bytes. */
    static Statement parse(byte[] sql, DdlSession session) {
        return parse(sql, session, 0);
    }

    /**
     * Reads a statement whose event carries this error code. With any but 0 it failed after it had changed something, so
     * DDL makes its tables unknown unless the outcome is certain.
     */
    static Statement parse(byte[] sql, DdlSession session, int errorCode) {
        return StatementParser.parse(sql, session, errorCode);
    }

    /** The statement, decoded from the client's charset. */
    String text();

    /**
     * Moves a catalog from just before this statement to just after it. It never throws: a table that it cannot follow
     * becomes unknown, and the effect says why.
     *
     * @return what happened to each table, in order
     */
    default List<Effect> applyTo(MysqlCatalog catalog) {
        return List.of();
    }

    /**
     * Moves a catalog from just after this statement to just before it. Each table gets back exactly its columns and key,
     * or becomes unknown. It never throws.
     */
    default void undoOn(MysqlCatalog catalog) {}

    /** Starts a transaction. */
    record Begin(String text) implements Statement {}

    /** Commits a transaction. */
    record Commit(String text) implements Statement {}

    /** Rolls a whole transaction back. */
    record Rollback(String text) implements Statement {}

    /** Sets a savepoint. The server compares names without regard to case or accents. */
    record Savepoint(String text, String name) implements Statement {}

    /** Rolls back to a savepoint. */
    record RollbackTo(String text, String name) implements Statement {}

    /**
     * A step of an XA transaction.
     *
     * @param xid of the form {@code X'6162',X'',1}, in lower-case hex
     */
    record Xa(String text, Step step, String xid) implements Statement {
        /** The word after XA. */
        public enum Step {
            START,
            END,
            PREPARE,
            COMMIT,
            ROLLBACK
        }
    }

    /**
     * A change of rows that was logged as a statement.
     *
     * @param tables those that it may write by name, some of which may be views; empty if they are unknown
     * @param reached the databases that the server says it has used although it does not name them, as through a trigger, a
     *     view or a stored function. Only MySQL logs them.
     */
    record Write(String text, List<TableName> tables, Form form, List<String> reached) implements Statement {
        /** The writes that mean something to a catalog. */
        public enum Form {
            ROWS,
            /** An unconditional DELETE, which the server itself logs for a MEMORY table after a restart. */
            DELETE_ALL,
            /** CREATE ... SELECT, whose columns only the server knows. */
            CREATE_SELECT
        }

        public Write {
            tables = List.copyOf(tables);
            reached = List.copyOf(reached);
        }

        public Write(String text, List<TableName> tables, Form form) {
            this(text, tables, form, List.of());
        }

        /** This write, given all databases that it has used. */
        public Write using(List<String> databases) {
            return new Write(
                    text,
                    tables,
                    form,
                    databases.stream()
                            .filter(name -> !Pattern.compile("(?iU)(?<![\\w$])" + Pattern.quote(name) + "[`\"]?\\s*\\.")
                                    .matcher(text)
                                    .find())
                            .toList());
        }

        /** Whether it may write any table at all. */
        public boolean tablesUnknown() {
            return tables.isEmpty();
        }

        /** Whether it removes every row of its one table. */
        public boolean emptiesTable() {
            return form == Form.DELETE_ALL;
        }

        /** An unconditional DELETE has the effect of TRUNCATE, and CREATE ... SELECT makes an unknown table. */
        @Override
        public List<Effect> applyTo(MysqlCatalog catalog) {
            return switch (form) {
                case ROWS -> List.of();
                case DELETE_ALL -> new Ddl(text, new TruncateTable(tables.get(0))).applyTo(catalog);
                case CREATE_SELECT -> creation().applyTo(catalog);
            };
        }

        @Override
        public void undoOn(MysqlCatalog catalog) {
            if (form == Form.CREATE_SELECT) {
                creation().undoOn(catalog);
            }
        }

        private Ddl creation() {
            return new Ddl(text, new Unreadable(SchemaChange.Kind.CREATE, tables, "its columns come from a query"));
        }
    }

    /** Changes neither the rows nor the definition of any table. */
    record Irrelevant(String text) implements Statement {}

    /**
     * A statement of no known kind. Applying or undoing it makes the known tables among its names unknown.
     *
     * @param names everything in it that could be the name of a table
     */
    record Unrecognised(String text, List<TableName> names) implements Statement {
        public Unrecognised {
            names = List.copyOf(names);
        }

        @Override
        public List<Effect> applyTo(MysqlCatalog catalog) {
            List<TableName> known =
                    names.stream().filter(name -> catalog.find(name) != null).toList();
            return new Ddl(text, new Unreadable(SchemaChange.Kind.ALTER, known, "it is of no known kind"))
                    .applyTo(catalog);
        }

        @Override
        public void undoOn(MysqlCatalog catalog) {
            applyTo(catalog);
        }
    }
}
