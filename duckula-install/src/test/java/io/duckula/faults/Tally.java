package io.duckula.faults;

import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/** The figures of a whole run. Safe from any thread. */
final class Tally {
    private final int[][] faults = new int[Fault.values().length][Phase.values().length];
    private final Map<String, Long> others = new TreeMap<>();

    synchronized void count(Fault fault, Phase phase) {
        faults[fault.ordinal()][phase.ordinal()]++;
    }

    synchronized void add(String figure, long amount) {
        others.merge(figure, amount, Long::sum);
    }

    synchronized long get(String figure) {
        return others.getOrDefault(figure, 0L);
    }

    synchronized int faults() {
        return Arrays.stream(faults).flatMapToInt(Arrays::stream).sum();
    }

    @Override
    public synchronized String toString() {
        StringBuilder text = new StringBuilder("%-20s".formatted("Faults"));
        Arrays.stream(Phase.values()).forEach(phase -> text.append("%8s".formatted(phase)));
        for (Fault fault : Fault.values()) {
            text.append("%n%-20s".formatted(fault));
            Arrays.stream(faults[fault.ordinal()]).forEach(count -> text.append("%8d".formatted(count)));
        }
        text.append("%n%n%8d faults that took effect%n".formatted(faults()));
        others.forEach((figure, amount) -> text.append("%8d %s%n".formatted(amount, figure)));
        return text.toString();
    }
}
