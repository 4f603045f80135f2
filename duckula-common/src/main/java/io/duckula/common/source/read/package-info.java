/** Reads the rows that a source holds now. Internal. */
@NullMarked
package io.duckula.common.source.read;

import org.jspecify.annotations.NullMarked;
