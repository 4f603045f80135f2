/** The receiver for MySQL, MariaDB and PostgreSQL. Internal. */
@NullMarked
package io.duckula.jdbc;

import org.jspecify.annotations.NullMarked;
