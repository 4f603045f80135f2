package io.duckula.common.mysql.read;

import io.duckula.common.mysql.MysqlCodes;
import io.duckula.common.mysql.schema.TableName;
import io.duckula.plugin.BadRowException;
import org.jspecify.annotations.Nullable;

/** The source has no table of the name that was to be read. */
public final class MissingTableException extends BadRowException {
    private static final long serialVersionUID = 1L;

    MissingTableException(TableName name, @Nullable Throwable cause) {
        super(
                MysqlCodes.NO_TABLE,
                "The source has no table " + name + ".",
                "If it was dropped or renamed, take it out of the rules. Otherwise check the job's instance.",
                cause);
    }
}
