/** The parts that pages share. Tapestry rewrites these classes, so no other kind of class belongs here. */
@NullMarked
package io.duckula.ops.web.components;

import org.jspecify.annotations.NullMarked;
