package io.duckula.task.rows;

import io.duckula.common.source.catalog.TableName;
import io.duckula.plugin.FatalException;
import io.duckula.task.BinlogCodes;

/** A table map cannot be decoded with the tracked definition of its table. */
public final class SchemaMismatchException extends FatalException {
    private static final long serialVersionUID = 1L;

    static final String CURE = "The table was probably altered outside the binlog, as with sql_log_bin=0. Run"
            + " `duckula schema ID --refresh`; with binlog_row_metadata=FULL on the server, later events describe themselves.";

    SchemaMismatchException(TableName table, String difference) {
        super(
                BinlogCodes.SCHEMA_MISMATCH,
                "The binlog's rows of " + table + " do not fit its tracked definition: " + difference + ".",
                CURE);
    }
}
