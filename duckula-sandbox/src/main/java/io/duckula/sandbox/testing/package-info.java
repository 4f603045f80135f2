/** How tests get their servers. It needs JUnit, which the distribution lacks. Internal. */
@NullMarked
package io.duckula.sandbox.testing;

import org.jspecify.annotations.NullMarked;
