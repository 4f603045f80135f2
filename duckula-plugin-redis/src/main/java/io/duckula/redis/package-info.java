/** The Redis receiver. Internal. */
@NullMarked
package io.duckula.redis;

import org.jspecify.annotations.NullMarked;
