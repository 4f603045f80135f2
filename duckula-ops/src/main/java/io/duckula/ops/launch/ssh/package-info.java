/** Starts jobs on machines that SSH reaches, as processes or as containers. Internal. */
@NullMarked
package io.duckula.ops.launch.ssh;

import org.jspecify.annotations.NullMarked;
