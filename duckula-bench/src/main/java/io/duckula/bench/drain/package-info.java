/** How fast a backlog is read, and at what cost. */
@NullMarked
package io.duckula.bench.drain;

import org.jspecify.annotations.NullMarked;
