/** Plugins that turn changes into messages and back. Public API. */
@NullMarked
package io.duckula.plugin.serializer;

import org.jspecify.annotations.NullMarked;
