/** How duckula and its peers are launched. */
@NullMarked
package io.duckula.bench.contender;

import org.jspecify.annotations.NullMarked;
