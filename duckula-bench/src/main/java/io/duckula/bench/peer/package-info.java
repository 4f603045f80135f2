/** The readers that duckula is compared with; each runs as a JVM of its own. Internal. */
@NullMarked
package io.duckula.bench.peer;

import org.jspecify.annotations.NullMarked;
