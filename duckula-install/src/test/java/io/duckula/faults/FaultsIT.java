package io.duckula.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.duckula.sandbox.SearchBuild;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The fault harness of contributing/faults.md: the short run, or with seeds in a system property the long one. */
@Tag("alone")
class FaultsIT {
    private static final String SEEDS = System.getProperty("duckula.faults.seeds", "");

    @Test
    void fromMysql() throws IOException {
        everyTargetEndsUpEqualToTheSource(new MysqlPair());
    }

    @Test
    @Tag("long")
    void fromPostgresql() throws IOException {
        everyTargetEndsUpEqualToTheSource(new PostgresPair());
    }

    private static void everyTargetEndsUpEqualToTheSource(SourcePair<?> source) throws IOException {
        assumeTrue(SearchBuild.chosen().hasJoins(), "This build has no join field");
        List<Plan> plans = SEEDS.isEmpty()
                ? List.of(Plan.brief())
                : seeds().mapToObj(Plan::full).toList();
        Tally tally = new Tally();
        List<String> failures = new ArrayList<>();
        try (Servers servers = new Servers(source)) {
            servers.start();
            for (Plan plan : plans) {
                new Trial(servers, plan, tally).run().ifPresent(failures::add);
            }
        } finally {
            System.out.println(tally);
        }

        assertThat(failures).withFailMessage(() -> String.join("\n", failures)).isEmpty();
        // The workload shrugs failed statements off, so a run in which all of them failed must not pass.
        assertThat(tally.get(Workload.TRANSACTIONS)).isGreaterThan(100);
        assertThat(tally.get(Workload.SCHEMA_CHANGES)).isPositive();
        assertThat(tally.faults()).as("faults that took effect").isGreaterThanOrEqualTo(Fault.values().length);
    }

    /** Reads numbers and ranges with commas between them, such as {@code 1-10,42}. */
    private static LongStream seeds() {
        return Arrays.stream(SEEDS.split(","))
                .map(range -> range.split("-"))
                .flatMapToLong(
                        ends -> LongStream.rangeClosed(Long.parseLong(ends[0]), Long.parseLong(ends[ends.length - 1])))
                .distinct();
    }
}
