package io.duckula.jdbc;

/**
 * A column as the target's catalog describes it.
 *
 * @param family the type's bare name, such as {@code varchar}
 * @param type the type with its arguments
 * @param charset empty where it plays no part, as is the collation
 * @param scale the fraction digits that it keeps; -1 if they are not limited
 */
record TargetColumn(
        String name, String family, String type, String charset, String collation, int scale, boolean generated) {}
