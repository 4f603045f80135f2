/** The change model that sources produce and plugins read. Public API. */
@NullMarked
package io.duckula.plugin.change;

import org.jspecify.annotations.NullMarked;
