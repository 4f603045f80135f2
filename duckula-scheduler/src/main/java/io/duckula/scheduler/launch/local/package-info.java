/** Detached processes on the console's own machine. Internal. */
@NullMarked
package io.duckula.scheduler.launch.local;

import org.jspecify.annotations.NullMarked;
