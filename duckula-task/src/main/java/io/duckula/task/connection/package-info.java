/** Connections to a MySQL source, and what its settings allow. Internal. */
@NullMarked
package io.duckula.task.connection;

import org.jspecify.annotations.NullMarked;
