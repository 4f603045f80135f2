/** What the protobuf formats share. Internal. */
@NullMarked
package io.duckula.format.protobuf;

import org.jspecify.annotations.NullMarked;
