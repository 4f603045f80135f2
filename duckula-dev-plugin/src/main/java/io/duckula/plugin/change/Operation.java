package io.duckula.plugin.change;

/** What a {@link Change} does. No release with this API version adds a constant. */
public enum Operation {
    /** A new row: only an after image. */
    INSERT,
    /** A changed row: both images, unless the change was read from a message that carries only the new one. */
    UPDATE,
    /** A removed row: only a before image. */
    DELETE,
    /** A row as a dump or look-up found it: only an after image. */
    READ,
    /** A change of a table's definition: no image, but a {@link SchemaChange}. */
    DDL
}
