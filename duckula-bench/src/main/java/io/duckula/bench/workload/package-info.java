/** What is written to MySQL. */
@NullMarked
package io.duckula.bench.workload;

import org.jspecify.annotations.NullMarked;
