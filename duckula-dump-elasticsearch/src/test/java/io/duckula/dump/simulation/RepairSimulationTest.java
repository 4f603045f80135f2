package io.duckula.dump.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.plugin.DuckulaException;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The real merger, requests, repairs, guards and fence, under a seeded schedule and a fake clock. */
class RepairSimulationTest {
    private static final int QUICK_RUNS = 2000;
    private static final int ALL_RUNS = 100_000;

    @Test
    void theTargetEndsEqual() {
        assertThat(firstFailure(QUICK_RUNS, Omission.NONE)).isEmpty();
    }

    @Test
    @Tag("long")
    void theTargetEndsEqualInAHundredThousandRuns() {
        assertThat(firstFailure(ALL_RUNS, Omission.NONE)).isEmpty();
    }

    @ParameterizedTest
    @Tag("long")
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "NONE")
    void everyRuleIsNeeded(Omission rule) {
        assertThat(firstFailure(ALL_RUNS, rule)).isPresent();
    }

    private static Optional<String> firstFailure(int runs, Omission omission) {
        for (int seed = 0; seed < runs; seed++) {
            try {
                new World(seed, omission).run();
            } catch (AssertionError | DuckulaException failure) {
                return Optional.of("seed " + seed + ": " + failure);
            }
        }
        return Optional.empty();
    }
}
