package io.duckula.common.mysql.read;

/**
 * A place in the source's log that was taken before a read, so that the read sees at least everything up to it.
 *
 * @param version above that of every change up to this place, and below that of every later one
 * @param server the identity of the server
 * @param offset {@code FILE:OFFSET} in that server's log, at or just after this place
 * @param visible false if the server cannot tell whether all of it is visible yet, so that a read must wait for row locks
 */
public record ReadPoint(long version, String server, String offset, boolean visible) {}
