package io.duckula.task.history;

import io.duckula.task.schema.CatalogDelta;
import io.duckula.task.schema.MysqlCatalog;
import java.util.List;

/**
 * One change of the tracked catalog. A history's first version starts from nothing.
 *
 * @param position from where on it holds
 * @param recordedMillis when the task got there
 */
public record SchemaVersion(StoredPosition position, long recordedMillis, CatalogDelta delta) {
    /** The catalog after all of the versions. */
    static MysqlCatalog fold(List<SchemaVersion> versions) {
        MysqlCatalog catalog = MysqlCatalog.unknown();
        versions.forEach(version -> catalog.apply(version.delta));
        catalog.takeDelta();
        return catalog;
    }
}
