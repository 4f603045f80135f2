package io.duckula.common.rule;

/** The work that several patterns may do together, so that many rules cannot add up to what one is refused for. */
final class MatchBudget {
    private static final int FOR_ONE_TABLE = 1_000_000;
    private static final int FOR_ALL_PROBES = 10_000_000;
    private static final int PER_CHARACTER = 100;

    private long left;

    private MatchBudget(long left) {
        this.left = left;
    }

    static MatchBudget forOneTable() {
        return new MatchBudget(FOR_ONE_TABLE);
    }

    static MatchBudget forAllProbes() {
        return new MatchBudget(FOR_ALL_PROBES);
    }

    /** The most that a pattern of this length may take now. A long list of names is costly without being careless. */
    long allowance(int patternLength) {
        return left + (long) PER_CHARACTER * patternLength;
    }

    /** Notes what a pattern has left of its allowance. */
    void keep(long unused) {
        left = Math.min(left, unused);
    }
}
