/** What a job's specs make of its changes: its rules, filters and business plugins. */
@NullMarked
package io.duckula.engine.transform;

import org.jspecify.annotations.NullMarked;
