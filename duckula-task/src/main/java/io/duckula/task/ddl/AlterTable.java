package io.duckula.task.ddl;

import io.duckula.common.source.catalog.TableName;
import io.duckula.plugin.change.SchemaChange;
import io.duckula.task.schema.MysqlCatalog;
import io.duckula.task.schema.TableSchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** ALTER TABLE, CREATE INDEX and DROP INDEX. With RENAME among other clauses, the change comes before the rename. */
record AlterTable(TableName table, Clauses clauses, DdlSession session) implements Action {
    @Override
    public void apply(CatalogEdit edit) {
        MysqlCatalog catalog = edit.catalog();
        if (catalog.isAbsent(table) && (clauses.ifTableExists || clauses.onlyRenames)) {
            return;
        }
        RowMove move = clauses.rowMove;
        if (!clauses.onlyRenames) {
            Map<String, String> renamedColumns = renamedColumns(catalog.find(table));
            alter(edit, catalog.canonical(table));
            edit.noteMoves(move == null ? null : move.other(), renamedColumns);
        }
        if (move != null) {
            move.applyToOther(edit, table);
        }
        TableName newName = clauses.newName;
        if (newName != null && !catalog.canonical(newName).equals(catalog.canonical(table))) {
            edit.rename(table, newName);
        }
    }

    /** Goes by the clauses, which also tell of a table that is unknown. Old names are spelt as the table had them. */
    private Map<String, String> renamedColumns(@Nullable TableSchema before) {
        List<Clauses.Rename> renames = new ArrayList<>(clauses.renamedColumns);
        for (Clauses.ColumnClause column : clauses.columns) {
            if (column.replaces() != null) {
                renames.add(new Clauses.Rename(column.replaces(), column.definition().name, column.conditional()));
            }
        }
        Map<String, String> newNames = new HashMap<>();
        for (Clauses.Rename rename : renames) {
            int position = before == null ? -1 : TableSchema.positionOf(before.columns(), rename.from());
            String oldName = before == null || position < 0
                    ? rename.from()
                    : before.columns().get(position).name();
            if ((position >= 0 || before == null || !rename.ifExists()) && !oldName.equals(rename.to())) {
                newNames.put(oldName, rename.to());
            }
        }
        return newNames;
    }

    private void alter(CatalogEdit edit, TableName name) {
        List<Drift> drifts = AlterDrift.ofClauses(name, clauses);
        TableSchema before = edit.catalog().find(name);
        if (!edit.catalog().isAbsent(name) && (before == null || !clauses.redefines)) {
            edit.report(SchemaChange.Kind.ALTER, name, drifts);
            return;
        }
        try {
            if (before == null) {
                throw new DdlException("no such table was known");
            }
            String sessionCharset = session.defaultDatabase().isEmpty()
                    ? session.serverCharset()
                    : edit.charsetOf(session.defaultDatabase());
            TableEditor editor =
                    new TableEditor(before, clauses, session, edit.charsetOf(name.database()), sessionCharset);
            TableSchema after = editor.result(name.table());
            drifts.addAll(AlterDrift.ofChange(name, before, after, editor.slots(), session));
            edit.define(SchemaChange.Kind.ALTER, name, after, drifts);
        } catch (DdlException failure) {
            edit.fail(SchemaChange.Kind.ALTER, name, failure.reason(), drifts);
        }
    }

    @Override
    public void undo(CatalogEdit edit) {
        MysqlCatalog catalog = edit.catalog();
        TableName newName = clauses.newName;
        if (newName != null && !catalog.canonical(newName).equals(catalog.canonical(table))) {
            new RenameTables(List.of(new RenameTables.Step(table, newName, clauses.ifTableExists))).undo(edit);
        }
        RowMove move = clauses.rowMove;
        if (move != null) {
            move.undoOnOther(edit);
        }
        TableSchema after = catalog.find(table);
        if (after != null) {
            AlterUndo.before(after, clauses, session)
                    .ifPresentOrElse(before -> catalog.put(table, before), () -> edit.forget(table));
        }
    }
}
