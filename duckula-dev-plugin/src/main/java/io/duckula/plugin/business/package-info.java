/** Plugins that filter or rewrite changes. Public API. */
@NullMarked
package io.duckula.plugin.business;

import org.jspecify.annotations.NullMarked;
