/** Turns a binlog's transactions into committed changes, each with the schema of its time. Internal. */
@NullMarked
package io.duckula.task.capture;

import org.jspecify.annotations.NullMarked;
