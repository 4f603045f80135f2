/** Table definitions as MySQL holds them. Internal. */
@NullMarked
package io.duckula.task.schema;

import org.jspecify.annotations.NullMarked;
