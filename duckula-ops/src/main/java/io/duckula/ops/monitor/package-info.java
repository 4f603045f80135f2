/** Watches all jobs for a console, tells others what is wrong, and runs the long operations that repair it. */
@NullMarked
package io.duckula.ops.monitor;

import org.jspecify.annotations.NullMarked;
