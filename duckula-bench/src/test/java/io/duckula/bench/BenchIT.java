package io.duckula.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.bench.bulk.BulkLoad;
import io.duckula.bench.console.StatusTime;
import io.duckula.bench.drain.DrainRate;
import io.duckula.bench.drain.KafkaRate;
import io.duckula.bench.drain.PostgresRate;
import io.duckula.bench.drain.SparseRate;
import io.duckula.bench.harness.Lab;
import io.duckula.bench.harness.Measure;
import io.duckula.bench.harness.Plan;
import io.duckula.bench.latency.CommittedLatency;
import io.duckula.bench.latency.KafkaLatency;
import io.duckula.bench.latency.ReceiverLatency;
import io.duckula.bench.report.Report;
import io.duckula.bench.scale.ReplicaRate;
import io.duckula.bench.workload.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Takes the measures at a tiny size, on the packaged duckula and the real peers. It judges no speed. */
@Tag("long")
class BenchIT {
    private static final Path DISTRIBUTION =
            Path.of("../duckula-install/target/duckula").toAbsolutePath();

    private static Lab lab;

    @BeforeAll
    static void openLab() throws IOException {
        lab = new Lab(new Plan(DISTRIBUTION, 0.002, 1, Set.of(), null));
    }

    @AfterAll
    static void closeLab() throws IOException {
        lab.close();
    }

    @Test
    void everyContenderDrainsABacklog() throws Exception {
        assertThat(take(new DrainRate(Workload.B)))
                .contains("400 changes", "| Backlog B to JSON |", "| Backlog B to protobuf3, CPU per row |")
                .contains("| Canal, serial |", "| Canal, parallel |", "| Debezium |", "| Wire limit |");
    }

    @Test
    void everyReaderOfPostgresDrainsABacklog() throws Exception {
        assertThat(take(new PostgresRate(Workload.B))).contains("400 changes", "| pg_recvlogical |", "| Debezium |");
    }

    @Test
    void everyContenderFillsATopic() throws Exception {
        assertThat(take(new KafkaRate(Workload.A)))
                .contains("2,000 changes", "| Backlog A into Kafka |", "| Canal, parallel |", "| Debezium |");
    }

    @Test
    void aTaskPassesOverASparseBacklog() throws Exception {
        assertThat(take(new SparseRate(Workload.A))).contains("of which 200 are captured", "at least 0.60x");
    }

    @Test
    void bothLatenciesAreTaken() throws Exception {
        assertThat(take(new ReceiverLatency())).contains("| Commit to receiver, p99 |", "| Debezium |");
        assertThat(take(new CommittedLatency())).contains("| duckula task, exactly once |");
        assertThat(take(new KafkaLatency())).contains("acknowledgement, p99 |", "| Bare producer |");
    }

    private static String take(Measure measure) throws Exception {
        Report report = new Report("");
        measure.run(lab, report);
        return report.markdown();
    }

    @ParameterizedTest
    @EnumSource
    void aLoadIsTimedBesideTheBulkTool(BulkLoad.Target target) throws Exception {
        assertThat(take(new BulkLoad(target))).contains("A load of 1,000 rows", "Their verify");
    }

    @Test
    void aTaskAndAReplicaApplyABacklog() throws Exception {
        assertThat(take(new ReplicaRate(Workload.B))).contains("| Backlog B into MySQL");
    }

    @Test
    void statusIsTimed() throws Exception {
        assertThat(take(new StatusTime())).contains("`java -version`");
    }
}
