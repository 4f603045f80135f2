/** Loads beside the bulk tool of each target. */
@NullMarked
package io.duckula.bench.bulk;

import org.jspecify.annotations.NullMarked;
