/** The JSON message formats. Internal. */
@NullMarked
package io.duckula.serializer.json;

import org.jspecify.annotations.NullMarked;
