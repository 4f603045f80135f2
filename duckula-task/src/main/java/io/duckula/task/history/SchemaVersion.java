package io.duckula.task.history;

import io.duckula.common.mysql.schema.Catalog;
import io.duckula.common.mysql.schema.CatalogDelta;
import java.util.List;

/**
 * One change of the tracked catalog. A history's first version starts from nothing.
 *
 * @param place from where on it holds
 * @param recordedMillis when the task got there
 */
public record SchemaVersion(Place place, long recordedMillis, CatalogDelta delta) {
    /** The catalog after all of the versions. */
    static Catalog fold(List<SchemaVersion> versions) {
        Catalog catalog = Catalog.unknown();
        versions.forEach(version -> catalog.apply(version.delta));
        catalog.takeDelta();
        return catalog;
    }
}
