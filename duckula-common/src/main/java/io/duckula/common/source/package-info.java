/** What the engine needs of a source database. Internal, and provisional until a second source implements it. */
@NullMarked
package io.duckula.common.source;

import org.jspecify.annotations.NullMarked;
