/** What every plugin shares: identity, options, context and failures. Public API. */
@NullMarked
package io.duckula.plugin;

import org.jspecify.annotations.NullMarked;
