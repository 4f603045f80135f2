package io.duckula.task.ddl;

import io.duckula.common.source.catalog.TableName;
import io.duckula.plugin.change.SchemaChange;
import io.duckula.task.schema.IndexSchema;
import io.duckula.task.schema.MysqlCatalog;
import io.duckula.task.schema.TableSchema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** CREATE TABLE, and MariaDB's CREATE SEQUENCE. */
record CreateTable(TableName table, Existing existing, DdlSession session, Definition definition) implements Action {
    /** Works out the new table, or throws {@link DdlException}. */
    interface Definition {
        TableSchema resolve(CatalogEdit edit);
    }

    /** The definition of CREATE TABLE ... LIKE, which copies everything but foreign keys. */
    static Definition like(TableName source, DdlSession session) {
        return edit -> {
            TableSchema schema = edit.catalog().find(source);
            if (schema == null
                    || (session.usedTemporaryTable() && TemporaryTables.isShadowed(edit.catalog(), source))) {
                throw new DdlException("the definition of " + source + " is not known");
            }
            List<IndexSchema> indexes =
                    new UniqueKeys(schema.columns(), session).copy(schema.indexes(), schema.engine());
            return TableSchema.of(
                    schema.columns(), schema.charset(), schema.engine(), indexes, List.of(), schema.rowEnd());
        };
    }

    @Override
    public void apply(CatalogEdit edit) {
        MysqlCatalog catalog = edit.catalog();
        boolean takenAtItsWord = !catalog.isServerListed() && catalog.entry(table) == null;
        if (existing == Existing.KEEP && !catalog.isAbsent(table) && !takenAtItsWord) {
            TableSchema known = catalog.find(table);
            // InnoDB's tables are made with an XID. Without that proof, after an undo this may be what made the table.
            if (!session.bypassedDictionary()
                    || known == null
                    || !known.engine().equals(TableSchema.DEFAULT_ENGINE)) {
                edit.report(SchemaChange.Kind.CREATE, table, cascades(catalog, known));
            }
            return;
        }
        if (existing == Existing.REPLACE && catalog.entry(table) != null) {
            edit.drop(table);
        }
        try {
            TableSchema schema = definition.resolve(edit);
            edit.define(SchemaChange.Kind.CREATE, table, schema, cascades(catalog, schema));
        } catch (DdlException failure) {
            edit.fail(SchemaChange.Kind.CREATE, table, failure.reason(), List.of());
        }
    }

    /** IF NOT EXISTS is left standing: the table either had this definition before, or had no rows to decode. */
    @Override
    public void undo(CatalogEdit edit) {
        if (existing == Existing.REPLACE) {
            edit.forget(table);
        } else if (existing == Existing.REFUSE) {
            edit.catalog().remove(table);
        }
    }

    private List<Drift> cascades(MysqlCatalog catalog, @Nullable TableSchema schema) {
        return schema == null
                ? List.of()
                : Drift.ofCascades(catalog.canonical(table), schema).stream().toList();
    }
}
