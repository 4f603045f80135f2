/** Assembles the guard, the REST API and the pages into one application, for Jetty or for a WAR. Internal. */
@NullMarked
package io.duckula.ops.console.server;

import org.jspecify.annotations.NullMarked;
