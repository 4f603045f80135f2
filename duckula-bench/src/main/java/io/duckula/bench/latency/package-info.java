/** How long a commit takes to arrive. */
@NullMarked
package io.duckula.bench.latency;

import org.jspecify.annotations.NullMarked;
