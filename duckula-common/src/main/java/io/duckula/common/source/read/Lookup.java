package io.duckula.common.source.read;

import io.duckula.plugin.change.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the source holds under some keys.
 *
 * @param table the table as it is now
 * @param version under which to write the rows, and to delete the keys that are gone
 * @param rows for each key in turn its row, or null if it is gone. A key is also gone if the source now spells it
 *     otherwise, such as {@code ADMIN} for {@code admin}, since a target holds those to be different rows.
 */
public record Lookup(Table table, long version, List<@Nullable SnapshotRow> rows) {}
