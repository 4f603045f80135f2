/** Internal. Reads rows from a source's tables, with the values and versions that its binlog would give. */
@NullMarked
package io.duckula.task.snapshot;

import org.jspecify.annotations.NullMarked;
