package io.duckula.dump.chunk;

import io.duckula.common.mysql.schema.TableName;
import java.util.List;

/**
 * How far a scan has come: through every table before this one, and in this one up to a key.
 *
 * @param keyOrder tells whether {@code bound} still means what it did
 * @param bound the last key, as SQL; empty at either end of the table
 * @param counted the rows of this table that count towards its limit
 * @param complete whether the table is read to its end
 */
public record Cursor(TableName table, String keyOrder, List<String> bound, long counted, boolean complete) {
    public Cursor {
        bound = List.copyOf(bound);
    }

    static Cursor startOf(TableName table) {
        return new Cursor(table, "", List.of(), 0, false);
    }
}
