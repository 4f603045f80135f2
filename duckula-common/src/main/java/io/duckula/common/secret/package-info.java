/** Keeps passwords out of ZooKeeper and out of sight. Internal. */
@NullMarked
package io.duckula.common.secret;

import org.jspecify.annotations.NullMarked;
