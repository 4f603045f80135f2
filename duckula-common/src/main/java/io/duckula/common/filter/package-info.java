/** Reads filters in the forms that users write. The plugin {@code filter} judges rows by them. Internal. */
@NullMarked
package io.duckula.common.filter;

import org.jspecify.annotations.NullMarked;
