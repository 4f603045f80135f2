/** MySQL and MariaDB behind the source interface. Internal. */
@NullMarked
package io.duckula.task.connector;

import org.jspecify.annotations.NullMarked;
