/** What a task keeps in ZooKeeper: its checkpoint, past positions, schemas and version base. Internal. */
@NullMarked
package io.duckula.task.history;

import org.jspecify.annotations.NullMarked;
