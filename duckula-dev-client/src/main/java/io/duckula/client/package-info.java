/** Reads duckula's messages in an application; start at {@link io.duckula.client.EventReader}. Public API. */
@NullMarked
package io.duckula.client;

import org.jspecify.annotations.NullMarked;
