/** The codes that several packages of this module share. */
@NullMarked
package io.duckula.engine.code;

import org.jspecify.annotations.NullMarked;
