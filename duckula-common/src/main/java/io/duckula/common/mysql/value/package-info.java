/** The text of values as MySQL prints them, whichever way they were read. Internal. */
@NullMarked
package io.duckula.common.mysql.value;

import org.jspecify.annotations.NullMarked;
