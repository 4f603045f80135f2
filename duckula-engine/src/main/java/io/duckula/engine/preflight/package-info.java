/**
 * The checks that stop a job before it writes a wrong row, loses one or leaks one. Jobs, {@code apply} and {@code check} all
 * run them. Internal.
 */
@NullMarked
package io.duckula.engine.preflight;

import org.jspecify.annotations.NullMarked;
