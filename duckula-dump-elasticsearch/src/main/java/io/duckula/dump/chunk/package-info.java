/** Internal. Reads whole tables in key ranges, in parallel and in bounded memory. */
@NullMarked
package io.duckula.dump.chunk;

import org.jspecify.annotations.NullMarked;
