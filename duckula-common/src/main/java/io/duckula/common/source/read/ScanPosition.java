package io.duckula.common.source.read;

import io.duckula.common.source.catalog.TableName;
import java.util.List;

/**
 * How far a scan has come: through every table before this one, and in this one up to a key.
 *
 * @param keyOrder tells whether {@code bound} still means what it did
 * @param bound the last key, in a form that only the source reads; empty at either end of the table
 * @param counted the rows of this table that count towards its limit
 * @param complete whether the table is read to its end
 */
public record ScanPosition(TableName table, String keyOrder, List<String> bound, long counted, boolean complete) {
    public ScanPosition {
        bound = List.copyOf(bound);
    }

    public static ScanPosition startOf(TableName table) {
        return new ScanPosition(table, "", List.of(), 0, false);
    }
}
