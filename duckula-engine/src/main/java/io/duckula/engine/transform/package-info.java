/** Applies a job's filters and business plugins. Internal. */
@NullMarked
package io.duckula.engine.transform;

import org.jspecify.annotations.NullMarked;
