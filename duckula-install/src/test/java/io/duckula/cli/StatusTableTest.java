package io.duckula.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.common.ProductVersion;
import io.duckula.common.job.Contender;
import io.duckula.common.job.JobProcess;
import io.duckula.common.job.JobState;
import io.duckula.common.job.JobStatus;
import io.duckula.common.job.Warning;
import io.duckula.scheduler.JobPlan;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StatusTableTest {
    @Test
    void showsARowForEachJobAndItsTroublesBeneath() {
        JobStatus running = new JobStatus(
                "task",
                "users",
                JobState.RETRYING,
                "cdc-1",
                42L,
                "binlog.000003:157",
                61_500L,
                null,
                Map.of("insert", 5L, "delete", 2L, "retries", 9L),
                List.of(new Warning("truncate:a.b", "TRUNCATE\n\u001bb ran.", "Dump it.", "2026-01-02T03:04:05Z")),
                "Kafka is down. Start it.",
                "kafka-unreachable",
                List.of(new Contender("cdc-2", 7, "run", null)),
                List.of(new JobProcess(
                        "cdc-1",
                        42,
                        JobState.RETRYING,
                        null,
                        null,
                        "http://cdc-1:2780",
                        ProductVersion.TEXT,
                        Map.of())),
                List.of());
        JobStatus neverRun = new JobStatus(
                "offline",
                "replay",
                JobState.STOPPED,
                null,
                null,
                null,
                null,
                null,
                Map.of(),
                List.of(),
                null,
                null,
                List.of(),
                List.of(),
                List.of());

        assertThat(String.join("\n", StatusTable.lines(List.of(running, neverRun), job -> JobPlan.NONE, job -> null)))
                .isEqualTo("""
                KIND     ID      STATE     HOST   PID  LAG   CHANGES  HTTP               POSITION
                task     users   retrying  cdc-1  42   1m1s  7        http://cdc-1:2780  binlog.000003:157
                offline  replay  stopped   -      -    -     0        -                  -

                task/users
                  error: [kafka-unreachable] Kafka is down. Start it.
                  warning [truncate:a.b] since 2026-01-02T03:04:05Z: TRUNCATE b ran. Dump it.
                  runs duckula %s
                  standby: process 7 on cdc-2""".formatted(ProductVersion.TEXT));
    }
}
