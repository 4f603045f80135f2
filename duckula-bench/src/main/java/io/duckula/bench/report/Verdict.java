package io.duckula.bench.report;

/**
 * One line of the summary: a figure held against its target.
 *
 * @param figure duckula's, with its unit
 * @param reference what it is compared with: a figure and whose it is, or nothing
 * @param ratio the comparison, or nothing
 */
public record Verdict(String measure, String figure, String reference, String ratio, String target, boolean met) {}
