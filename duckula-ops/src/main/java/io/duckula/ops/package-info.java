/** The operations that every front end calls. They return values and print nothing. Internal. */
@NullMarked
package io.duckula.ops;

import org.jspecify.annotations.NullMarked;
