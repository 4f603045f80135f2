/** Room on disk for what does not fit in the heap. Internal. */
@NullMarked
package io.duckula.common.spool;

import org.jspecify.annotations.NullMarked;
