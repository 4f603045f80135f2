/** The console's pages. Tapestry rewrites these classes, so no other kind of class belongs here. */
@NullMarked
package io.duckula.ops.web.pages;

import org.jspecify.annotations.NullMarked;
