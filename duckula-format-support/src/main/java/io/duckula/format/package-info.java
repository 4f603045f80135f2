/** What the built-in serializers share. Internal. */
@NullMarked
package io.duckula.format;

import org.jspecify.annotations.NullMarked;
