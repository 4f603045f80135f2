/** The write-only formats {@code sql} and {@code undo-sql}. Internal. */
@NullMarked
package io.duckula.serializer.sql;

import org.jspecify.annotations.NullMarked;
