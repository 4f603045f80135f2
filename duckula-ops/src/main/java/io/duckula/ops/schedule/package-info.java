/** Brings what runs into line with what should run. Internal. */
@NullMarked
package io.duckula.ops.schedule;

import org.jspecify.annotations.NullMarked;
