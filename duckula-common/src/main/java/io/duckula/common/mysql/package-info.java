/** Connections to a MySQL source, and what its settings allow. Internal. */
@NullMarked
package io.duckula.common.mysql;

import org.jspecify.annotations.NullMarked;
