package io.duckula.task.value;

import io.duckula.common.source.catalog.TableName;

/** Names as SQL, valid under every sql_mode. */
public final class SqlNames {
    private SqlNames() {}

    public static String quote(String identifier) {
        return "`" + identifier.replace("`", "``") + "`";
    }

    public static String quote(TableName name) {
        return quote(name.database()) + "." + quote(name.table());
    }
}
