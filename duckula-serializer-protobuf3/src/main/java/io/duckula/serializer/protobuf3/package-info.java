/** The formats in protobuf 3, whose schemas are in duckula-dev-client. Internal. */
@NullMarked
package io.duckula.serializer.protobuf3;

import org.jspecify.annotations.NullMarked;
