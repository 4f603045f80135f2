/** Builds the parts of a job from its stored specs: source, filters, look-ups and destination. Internal. */
@NullMarked
package io.duckula.engine.assembly;

import org.jspecify.annotations.NullMarked;
