package io.duckula.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the benchmark at a tiny size. It judges no speed. */
class BenchIT {
    @Test
    void aMeasureIsReported(@TempDir Path out) {
        int exitCode = Bench.commandLine()
                .execute(
                        "--only=dump-kafka",
                        "--scale=0.001",
                        "--runs=1",
                        "--out=" + out,
                        "--distribution=../duckula-install/target/duckula");

        assertThat(exitCode).isZero();
        assertThat(out.resolve("report.md")).content().contains("## A dump into Kafka", "| 5,000 |");
    }
}
