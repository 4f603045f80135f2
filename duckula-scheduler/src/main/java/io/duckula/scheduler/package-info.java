/** Reconciles the running processes with the desired state of the jobs. Internal. */
@NullMarked
package io.duckula.scheduler;

import org.jspecify.annotations.NullMarked;
