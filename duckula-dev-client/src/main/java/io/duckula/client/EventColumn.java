package io.duckula.client;

/** A column, as far as one message describes it. Immutable, and equal to one that tells the same. */
public interface EventColumn {
    /** Returns the name as the table spells it. */
    String name();

    /** Returns the family of its type. */
    SqlType type();

    /** Returns whether it is known to be unsigned. */
    boolean unsigned();

    /** Returns the type code of MySQL's binlog; -1 if the format has none. */
    int nativeType();
}
