/** Reads a binlog, from a server or from files, as whole transactions of undecoded events. Internal. */
@NullMarked
package io.duckula.task.binlog;

import org.jspecify.annotations.NullMarked;
