/** Filters of operations, rows and columns, and masking. Internal. */
@NullMarked
package io.duckula.filter;

import org.jspecify.annotations.NullMarked;
