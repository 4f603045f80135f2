package io.duckula.jdbc;

import io.duckula.plugin.change.Column;

/**
 * A column of the source, and the target's column for it.
 *
 * @param index where the source's rows have it
 * @param quoted the target's name for it, as SQL
 */
record ColumnMapping(int index, Column source, TargetColumn target, String quoted) {}
