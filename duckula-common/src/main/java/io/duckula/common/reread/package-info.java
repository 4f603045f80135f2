/** Reading rows again whose changes are stale or hold only a key. Internal. */
@NullMarked
package io.duckula.common.reread;

import org.jspecify.annotations.NullMarked;
