/** Where an installation keeps its files. Internal. */
@NullMarked
package io.duckula.common;

import org.jspecify.annotations.NullMarked;
