package io.duckula.bench.drain;

import io.duckula.bench.contender.Contender;
import io.duckula.bench.report.Figures;
import io.duckula.bench.report.Verdict;

/** Holds one contender of a race against another. */
record Targets(Race race, Contender ours, Contender rival) {
    Verdict rateAtLeast(double times, String measure) {
        double ratio = race.rate(ours) / race.rate(rival);
        return new Verdict(
                measure,
                Figures.of(race.rate(ours)) + " rows/s",
                Figures.of(race.rate(rival)) + " (" + rival.name() + ")",
                Figures.times(ratio),
                "at least " + Figures.times(times),
                ratio >= times);
    }

    Verdict cpuAtMost(double times, String measure) {
        double ratio = race.cpu(ours) / race.cpu(rival);
        return new Verdict(
                measure,
                Figures.of(race.cpu(ours)) + " µs",
                Figures.of(race.cpu(rival)) + " (" + rival.name() + ")",
                Figures.times(ratio),
                "at most " + Figures.times(times),
                ratio <= times);
    }
}
