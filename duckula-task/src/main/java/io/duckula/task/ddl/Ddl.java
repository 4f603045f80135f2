package io.duckula.task.ddl;

import io.duckula.task.schema.MysqlCatalog;
import java.util.List;

/** A statement that creates, changes or removes tables or a database. On a temporary table it has no effects. */
public record Ddl(String text, Action action) implements Statement {

    @Override
    public List<Effect> applyTo(MysqlCatalog catalog) {
        CatalogEdit edit = new CatalogEdit(catalog, text);
        action.apply(edit);
        return edit.effects();
    }

    @Override
    public void undoOn(MysqlCatalog catalog) {
        action.undo(new CatalogEdit(catalog, text));
    }

    @Override
    public String toString() {
        return "Ddl[" + text + "]";
    }
}
