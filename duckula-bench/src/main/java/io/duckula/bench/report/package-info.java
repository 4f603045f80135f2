/** The results, as Markdown and as a chart. */
@NullMarked
package io.duckula.bench.report;

import org.jspecify.annotations.NullMarked;
