package io.duckula.client;

/**
 * A column, as far as one message describes it.
 *
 * @param name the name as the table spells it
 * @param type the family of its type
 * @param unsigned whether it is known to be unsigned
 * @param nativeType the type code of MySQL's binlog; -1 if the format has none
 */
public record EventColumn(String name, SqlType type, boolean unsigned, int nativeType) {}
