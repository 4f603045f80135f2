/** Proves that a contender's output is complete and right. */
@NullMarked
package io.duckula.bench.check;

import org.jspecify.annotations.NullMarked;
