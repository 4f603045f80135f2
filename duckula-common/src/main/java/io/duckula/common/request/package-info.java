/** Loads, repairs and comparisons as stored requests, and the causes that start them. */
@NullMarked
package io.duckula.common.request;

import org.jspecify.annotations.NullMarked;
