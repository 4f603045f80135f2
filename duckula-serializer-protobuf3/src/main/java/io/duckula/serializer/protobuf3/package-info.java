/** The format {@code protobuf3}, whose schema is event.proto in duckula-dev-client. Internal. */
@NullMarked
package io.duckula.serializer.protobuf3;

import org.jspecify.annotations.NullMarked;
