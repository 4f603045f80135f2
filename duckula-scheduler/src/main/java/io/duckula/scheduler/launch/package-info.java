/** Starts and stops jobs on servers, detached from the console. Internal. */
@NullMarked
package io.duckula.scheduler.launch;

import org.jspecify.annotations.NullMarked;
