/** What an editor asks of sources and targets before a spec is stored, and the plan of a new sync. Internal. */
@NullMarked
package io.duckula.ops.catalog;

import org.jspecify.annotations.NullMarked;
