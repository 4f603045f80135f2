/** The command line. Internal. */
@NullMarked
package io.duckula.cli;

import org.jspecify.annotations.NullMarked;
