/** The rate of a dump. */
@NullMarked
package io.duckula.bench.dump;

import org.jspecify.annotations.NullMarked;
