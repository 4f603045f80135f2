/** The classes generated from the {@code .proto} files in this jar. Public API. */
@NullMarked
package io.duckula.client.protobuf;

import org.jspecify.annotations.NullMarked;
