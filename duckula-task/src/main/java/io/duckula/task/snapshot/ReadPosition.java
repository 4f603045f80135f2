package io.duckula.task.snapshot;

/**
 * A position in the binlog that was taken before a read, so that the read sees at least everything up to it.
 *
 * @param version above that of every change up to this position, and below that of every later one
 * @param visible false if the server cannot tell whether all of it is visible yet, so that a read must wait for row locks
 */
public record ReadPosition(long version, boolean visible) {}
