/** Takes over an installation of the original duckula 2. Internal. */
@NullMarked
package io.duckula.ops.migration;

import org.jspecify.annotations.NullMarked;
