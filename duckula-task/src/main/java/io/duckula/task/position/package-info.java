/** Places in a binlog: offsets, GTID sets, and what users type for them. Internal. */
@NullMarked
package io.duckula.task.position;

import org.jspecify.annotations.NullMarked;
