/** How a server is reached. Internal. */
@NullMarked
package io.duckula.common.net;

import org.jspecify.annotations.NullMarked;
