/** Internal. Reads rows from a source's tables, with the values and versions that its binlog would give. */
@NullMarked
package io.duckula.common.mysql.read;

import org.jspecify.annotations.NullMarked;
