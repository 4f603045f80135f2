/** What the console's pages and its REST API are given to work with. Internal. */
@NullMarked
package io.duckula.ops.console;

import org.jspecify.annotations.NullMarked;
