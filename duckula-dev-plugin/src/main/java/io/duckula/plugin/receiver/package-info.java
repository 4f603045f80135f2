/** Plugins that write changes to a target. Public API. */
@NullMarked
package io.duckula.plugin.receiver;

import org.jspecify.annotations.NullMarked;
