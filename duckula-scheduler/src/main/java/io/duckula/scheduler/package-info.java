/** Brings what runs into line with what should run. Internal. */
@NullMarked
package io.duckula.scheduler;

import org.jspecify.annotations.NullMarked;
