package io.duckula.common.job;

/**
 * How far a job that has an end has come.
 *
 * @param rows those that are delivered
 * @param estimatedRows the source's rough count of all of them, which may be too low; 0 if it has none
 */
public record Completion(long rows, long estimatedRows) {}
