/** What the scheduler keeps in ZooKeeper. Internal. */
@NullMarked
package io.duckula.common.fleet;

import org.jspecify.annotations.NullMarked;
