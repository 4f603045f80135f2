package io.duckula.ops.preflight;

import io.duckula.common.filter.Filter;
import io.duckula.common.mysql.schema.IndexSchema;
import io.duckula.common.mysql.schema.TableSchema;
import io.duckula.plugin.Finding;
import io.duckula.plugin.change.Column;
import java.util.List;
import java.util.stream.Collectors;

/** Finds a key under which the target would keep several rows of one table. */
final class UniqueKeys {
    private UniqueKeys() {}

    /** Whether the table's own key is among the columns that pick an entry. That takes no look at the source. */
    static boolean coversOwnKey(Located table) {
        return !table.table().key().isEmpty()
                && table.location().key().containsAll(table.table().key());
    }

    /** Whether a unique index of the source is among those columns. Stars and NULLs make different values equal. */
    static boolean coversIndex(Located table, TableSchema schema, JobView job) {
        List<Filter> masks = job.transforms().filters().of(table.table()).stream()
                .filter(filter -> filter.is("mask")
                        && filter.hidesColumns()
                        && !filter.isMask("hash")
                        && !filter.isMask("sha256"))
                .toList();
        List<String> distinct = table.keyColumns().stream()
                .map(Column::name)
                .filter(name -> masks.stream().noneMatch(mask -> mask.column().equalsIgnoreCase(name)))
                .toList();
        return schema.indexes().stream()
                .filter(IndexSchema::isUnique)
                .anyMatch(index -> index.columns().stream()
                        .allMatch(column -> distinct.stream().anyMatch(column::equalsIgnoreCase)));
    }

    static boolean isVouchedFor(Located table, JobView job) {
        return job.delivery().keysAreUnique()
                || "true".equals(table.table().rule().item("keysareunique"));
    }

    static Finding notUnique(Located table) {
        String columns = table.keyColumns().stream().map(Column::name).collect(Collectors.joining(", "));
        return Finding.error(
                        PreflightCodes.KEY_NOT_UNIQUE,
                        (columns.isEmpty()
                                        ? "All rows of " + table.name() + " have the same key in "
                                                + table.location().area()
                                        : "The rows of " + table.name() + " are kept in "
                                                + table.location().area() + " by (" + columns
                                                + "), which no unique key of that table makes unique")
                                + ", so they would overwrite and delete each other.",
                        "Use the columns of a unique key in the rule's key or splitkey. If no two rows ever share them, give the job"
                                + " `keysAreUnique: true`.")
                .about("rules");
    }
}
