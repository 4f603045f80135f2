/** Turns a binlog into changes. Internal. */
@NullMarked
package io.duckula.task;

import org.jspecify.annotations.NullMarked;
