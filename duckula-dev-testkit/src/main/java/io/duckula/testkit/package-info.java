/** The contract tests for receivers. Public API. */
@NullMarked
package io.duckula.testkit;

import org.jspecify.annotations.NullMarked;
