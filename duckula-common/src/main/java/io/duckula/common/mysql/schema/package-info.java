/** Table definitions as MySQL holds them. Internal. */
@NullMarked
package io.duckula.common.mysql.schema;

import org.jspecify.annotations.NullMarked;
