/** The console's response time. */
@NullMarked
package io.duckula.bench.console;

import org.jspecify.annotations.NullMarked;
