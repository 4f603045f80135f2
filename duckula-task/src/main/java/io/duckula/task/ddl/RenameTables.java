package io.duckula.task.ddl;

import io.duckula.common.source.catalog.TableName;
import io.duckula.task.schema.MysqlCatalog;
import java.util.List;

/** RENAME TABLE, whose steps run from left to right. A name that is known not to be a table is a view's. */
record RenameTables(List<Step> steps) implements Action {
    /** With {@code ifExists}, MariaDB logs the step even if it did nothing. */
    record Step(TableName from, TableName to, boolean ifExists) {}

    @Override
    public void apply(CatalogEdit edit) {
        MysqlCatalog catalog = edit.catalog();
        for (Step step : steps) {
            if (!catalog.isAbsent(step.from())) {
                edit.rename(step.from(), step.to());
            } else if (!step.ifExists()) {
                catalog.remove(step.to());
            }
        }
    }

    @Override
    public void undo(CatalogEdit edit) {
        MysqlCatalog catalog = edit.catalog();
        for (int index = steps.size() - 1; index >= 0; index--) {
            Step step = steps.get(index);
            if (catalog.isAbsent(step.to())) {
                continue;
            }
            if (step.ifExists()) {
                edit.forget(step.from());
                edit.forget(step.to());
            } else {
                edit.move(step.to(), step.from());
            }
        }
    }
}
