/** What pages extend. Tapestry rewrites these classes, so no other kind of class belongs here. */
@NullMarked
package io.duckula.ops.web.base;

import org.jspecify.annotations.NullMarked;
