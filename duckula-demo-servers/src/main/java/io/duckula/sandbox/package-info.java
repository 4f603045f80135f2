/** Real servers as throwaway child processes on loopback. Internal. */
@NullMarked
package io.duckula.sandbox;

import org.jspecify.annotations.NullMarked;
