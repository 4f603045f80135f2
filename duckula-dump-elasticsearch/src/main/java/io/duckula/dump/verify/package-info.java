/** Compares a keyed target with its source, and repairs it. Internal. */
@NullMarked
package io.duckula.dump.verify;

import org.jspecify.annotations.NullMarked;
