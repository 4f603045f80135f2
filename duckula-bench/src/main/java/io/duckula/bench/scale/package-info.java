/** Measures of duckula against limits rather than peers: what Elasticsearch takes, growth, and rest. */
@NullMarked
package io.duckula.bench.scale;

import org.jspecify.annotations.NullMarked;
