/** What every part of the host shares. Internal. */
@NullMarked
package io.duckula.common;

import org.jspecify.annotations.NullMarked;
