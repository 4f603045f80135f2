package io.duckula.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BenchTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--only=drai | Choose from drain-a, kafka-a",
                "--without=maxwell | canal-serial",
                "--runs=0 | must be above 0",
                "--scale=NaN | must be above 0",
                "--distribution=nowhere | nowhere has no bin/duckula"
            })
    void badOptionsAreRefusedBeforeAnythingStarts(String option, String message) {
        StringWriter errors = new StringWriter();

        int exitCode = Bench.commandLine().setErr(new PrintWriter(errors, true)).execute(option);

        assertThat(exitCode).isEqualTo(2);
        assertThat(errors.toString()).contains(message);
    }
}
