/** What a job's specs make of its changes: its rules, filters and business plugins. */
@NullMarked
package io.duckula.ops.delivery;

import org.jspecify.annotations.NullMarked;
