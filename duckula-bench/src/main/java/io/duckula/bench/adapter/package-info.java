/** What runs inside a contender's JVM. It may use the JDK and that contender's own libraries, and nothing else of the benchmark. */
@NullMarked
package io.duckula.bench.adapter;

import org.jspecify.annotations.NullMarked;
