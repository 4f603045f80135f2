/** Turns table-map and rows events into views of rows. Internal. */
@NullMarked
package io.duckula.task.rows;

import org.jspecify.annotations.NullMarked;
