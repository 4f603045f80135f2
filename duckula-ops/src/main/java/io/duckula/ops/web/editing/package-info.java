/** What the editing pages show, as plain values for their templates. Internal. */
@NullMarked
package io.duckula.ops.web.editing;

import org.jspecify.annotations.NullMarked;
