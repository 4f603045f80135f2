/** Where the logs of the command line go, and how they look. Internal. */
@NullMarked
package io.duckula.logging;

import org.jspecify.annotations.NullMarked;
