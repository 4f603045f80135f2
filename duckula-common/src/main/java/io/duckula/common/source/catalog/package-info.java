/** What a source tells about its tables and about itself. Internal. */
@NullMarked
package io.duckula.common.source.catalog;

import org.jspecify.annotations.NullMarked;
