package io.duckula.common.job;

/**
 * Something an operator must know about a job, kept until it is cleared.
 *
 * @param key identifies the cause, such as {@code truncate:shop.orders}
 * @param since when it was first raised, as an ISO instant
 */
public record Warning(String key, String message, String cure, String since) {}
