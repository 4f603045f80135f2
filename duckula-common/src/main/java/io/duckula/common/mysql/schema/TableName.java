package io.duckula.common.mysql.schema;

/** A table's physical name, spelt as the binlog's table maps spell it. */
public record TableName(String database, String table) {
    /** The name as SQL. */
    public String quoted() {
        return quote(database) + "." + quote(table);
    }

    /** Any identifier as SQL, valid under every sql_mode. */
    public static String quote(String identifier) {
        return "`" + identifier.replace("`", "``") + "`";
    }

    @Override
    public String toString() {
        return database + "." + table;
    }
}
