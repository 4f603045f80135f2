/** Dead letters: the rows and records that a job has parked instead of stopping. Internal. */
@NullMarked
package io.duckula.common.deadletter;

import org.jspecify.annotations.NullMarked;
