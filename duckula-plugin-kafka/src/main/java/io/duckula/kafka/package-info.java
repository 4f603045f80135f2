/** The receiver {@code kafka}. Internal. */
@NullMarked
package io.duckula.kafka;

import org.jspecify.annotations.NullMarked;
