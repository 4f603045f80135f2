/** The one pipeline from any source to any receiver. Internal. */
@NullMarked
package io.duckula.common.pipeline;

import org.jspecify.annotations.NullMarked;
