package io.duckula.task.ddl;

/** The bits of sql_mode that change what DDL means. MySQL and MariaDB number them alike. */
enum SqlMode {
    REAL_AS_FLOAT(0),
    ANSI_QUOTES(2),
    ORACLE(9),
    MSSQL(10),
    MAXDB(12),
    NO_BACKSLASH_ESCAPES(20),
    STRICT_TRANS_TABLES(21),
    STRICT_ALL_TABLES(22);

    private final int bit;

    SqlMode(int bit) {
        this.bit = bit;
    }

    long mask() {
        return 1L << bit;
    }

    boolean isIn(long sqlMode) {
        return (sqlMode & mask()) != 0;
    }
}
