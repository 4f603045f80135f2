/** Reads the SQL in a binlog's query events, and applies or undoes its DDL on a catalog. Internal. */
@NullMarked
package io.duckula.task.ddl;

import org.jspecify.annotations.NullMarked;
