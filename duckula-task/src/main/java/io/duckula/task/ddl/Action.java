package io.duckula.task.ddl;

/** The meaning of one DDL statement. Neither method throws. */
interface Action {
    void apply(CatalogEdit edit);

    /** Restores exactly what decoding needs of each table, or makes the table unknown. */
    void undo(CatalogEdit edit);
}
