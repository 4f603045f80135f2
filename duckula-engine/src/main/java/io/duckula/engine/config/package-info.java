/** What every part of the engine works with: the specs, the plugins and the sources. Internal. */
@NullMarked
package io.duckula.engine.config;

import org.jspecify.annotations.NullMarked;
