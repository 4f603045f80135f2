/** The codes that several packages of this module share. */
@NullMarked
package io.duckula.ops.code;

import org.jspecify.annotations.NullMarked;
