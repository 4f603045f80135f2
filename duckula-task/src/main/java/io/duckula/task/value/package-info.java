/** The text of values as MySQL prints them, whichever way they were read. Internal. */
@NullMarked
package io.duckula.task.value;

import org.jspecify.annotations.NullMarked;
