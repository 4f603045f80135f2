/** The connection to ZooKeeper, the layout of its nodes and their stored form. Internal. */
@NullMarked
package io.duckula.common.zk;

import org.jspecify.annotations.NullMarked;
