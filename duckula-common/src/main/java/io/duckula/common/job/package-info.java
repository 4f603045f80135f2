/** Runs a job under its lock, with checkpoints, status and warnings. Internal. */
@NullMarked
package io.duckula.common.job;

import org.jspecify.annotations.NullMarked;
