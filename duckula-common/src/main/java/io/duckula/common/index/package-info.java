/** Declared indexes as jobs see them: their concrete names, and who writes to them. Internal. */
@NullMarked
package io.duckula.common.index;

import org.jspecify.annotations.NullMarked;
