/** The sources of tasks, offline jobs and tail, and the operations on a task's position. Internal. */
@NullMarked
package io.duckula.task.source;

import org.jspecify.annotations.NullMarked;
