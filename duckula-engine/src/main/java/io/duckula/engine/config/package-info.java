/** The engine's context, and the resolved configuration of a job. Internal. */
@NullMarked
package io.duckula.engine.config;

import org.jspecify.annotations.NullMarked;
