/** A stored job with all that its specs refer to. */
@NullMarked
package io.duckula.engine.job;

import org.jspecify.annotations.NullMarked;
