package io.duckula.ops.console.auth;

import java.time.Instant;

/**
 * A user of the console.
 *
 * @param stamp changes with the password and the role; a login lasts only as long as the stamp that it began with
 */
public record User(String name, Role role, Instant created, String stamp) {}
