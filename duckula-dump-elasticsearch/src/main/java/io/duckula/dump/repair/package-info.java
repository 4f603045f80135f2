/** Carries out a job's requests: reads rows again, merges them into its stream, and deletes what has no row. */
@NullMarked
package io.duckula.dump.repair;

import org.jspecify.annotations.NullMarked;
