/** Starts jobs on machines that SSH reaches, as processes or as containers. Internal. */
@NullMarked
package io.duckula.scheduler.launch.ssh;

import org.jspecify.annotations.NullMarked;
