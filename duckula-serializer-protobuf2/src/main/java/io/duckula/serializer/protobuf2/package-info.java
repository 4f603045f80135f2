/** The format {@code protobuf2}, whose schema is event2.proto in duckula-dev-client. Internal. */
@NullMarked
package io.duckula.serializer.protobuf2;

import org.jspecify.annotations.NullMarked;
