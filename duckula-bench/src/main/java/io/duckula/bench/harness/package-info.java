/** What every measure shares: the servers, the packaged duckula, and the way to repeat a run. */
@NullMarked
package io.duckula.bench.harness;

import org.jspecify.annotations.NullMarked;
