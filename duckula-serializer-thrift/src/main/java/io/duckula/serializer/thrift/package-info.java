/** The format {@code thrift}, whose schema is event.thrift in duckula-dev-client. Internal. */
@NullMarked
package io.duckula.serializer.thrift;

import org.jspecify.annotations.NullMarked;
