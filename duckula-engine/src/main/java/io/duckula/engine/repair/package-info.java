/**
 * The parts that verify, resync and reindex share: the jobs that write to a target, their output, and the warnings that a
 * repair settles. Internal.
 */
@NullMarked
package io.duckula.engine.repair;

import org.jspecify.annotations.NullMarked;
