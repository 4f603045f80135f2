/** Measures duckula beside other readers of the same binlog. Internal. */
@NullMarked
package io.duckula.bench;

import org.jspecify.annotations.NullMarked;
