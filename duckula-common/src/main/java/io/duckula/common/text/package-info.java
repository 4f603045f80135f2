/** Reads text as people save and type it. Internal. */
@NullMarked
package io.duckula.common.text;

import org.jspecify.annotations.NullMarked;
