/** The REST API: one table of routes, from which requests are served and the OpenAPI document is made. */
@NullMarked
package io.duckula.ops.api;

import org.jspecify.annotations.NullMarked;
