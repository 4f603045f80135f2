/** The operations that every front end calls, through {@link Engine}. They return values and print nothing. Internal. */
@NullMarked
package io.duckula.engine;

import org.jspecify.annotations.NullMarked;
