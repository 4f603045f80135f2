/** Sets Tapestry up, and holds what pages inject. */
@NullMarked
package io.duckula.ops.web.services;

import org.jspecify.annotations.NullMarked;
