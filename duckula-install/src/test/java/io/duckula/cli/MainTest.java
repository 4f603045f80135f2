package io.duckula.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MainTest {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @ParameterizedTest
    @CsvSource({"--help, Commands:", "--version, duckula", "apply --help, --dry-run", "help get, KIND"})
    void printsWhatWasAskedForToStandardOutput(String line, String expected) {
        assertThat(run(line)).isZero();
        assertThat(out.toString()).contains(expected);
        assertThat(err.toString()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        ", Commands:",
        "aply, duckula apply",
        "apply, --file",
        "apply -f missing.yaml, no such file",
        "GET taks, Did you mean 'task'?",
        "stop task t --wait soon, not a length of time",
        "tail --rule a`b`{} -phunter2, The option '-p' is unknown",
        "tail --rule a`b`{} --password=hunter2, The option '--password' is unknown",
        "tail --rule a`b`{} mysql://me:hunter2@db, is not expected",
        "get task --zk me:hunter2@db, is malformed",
        "get taks, Did you mean 'task'?",
        "delete task ../x, is not allowed",
        "get task --zk host:port, is malformed"
    })
    void explainsBadInputWithoutAStackTrace(String line, String expected) {
        assertThat(run(line)).isEqualTo(2);
        assertThat(err.toString()).contains(expected).doesNotContain("Exception", "hunter2");
        assertThat(out.toString()).isEmpty();
    }

    @Test
    void ignoresTheCarriageReturnOfAWindowsScript() {
        assertThat(run("--version\r")).isZero();
    }

    @Test
    void reportsAnUnexpectedFailureInPlainLines() {
        assertThat(ErrorPrinter.report(new IllegalStateException("No such thing\n at [hunter2]"), new PrintWriter(err)))
                .isEqualTo(1);
        assertThat(err.toString())
                .hasLineCount(2)
                .contains("No such thing", "DUCKULA_LOG=debug")
                .doesNotContain("hunter2");
    }

    private int run(String line) {
        String[] arguments = line == null ? new String[0] : line.split(" ");
        return Main.run(new PrintWriter(out, true), new PrintWriter(err, true), arguments);
    }
}
