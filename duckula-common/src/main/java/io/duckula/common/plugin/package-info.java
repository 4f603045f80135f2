/** Finds plugins and keeps their classes apart. Internal. */
@NullMarked
package io.duckula.common.plugin;

import org.jspecify.annotations.NullMarked;
