/** Decides, in front of every page and route, who is let in. Internal. */
@NullMarked
package io.duckula.ops.console.guard;

import org.jspecify.annotations.NullMarked;
