package io.duckula.logging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.LoggingEvent;
import ch.qos.logback.core.Appender;
import io.duckula.scheduler.launch.local.LogFile;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RollingLogTest {
    private static final int LIMIT = 10 << 20;
    private static final String PADDING = " " + "x".repeat(10_000);

    private final List<Appender<ILoggingEvent>> appenders = new ArrayList<>();
    private LogFile log;

    /** The folder's name has characters that Logback's file name patterns would interpret. */
    @BeforeEach
    void chooseTheFile(@TempDir Path folder) throws IOException {
        log = new LogFile(Files.createDirectory(folder.resolve("100%d (a)")).resolve("job.log"));
    }

    @AfterEach
    void close() {
        appenders.forEach(Appender::stop);
    }

    @Test
    void aJobAndItsStandbyKeepOneLogBoundedAndLoseNoRecentLine() throws IOException {
        List<Appender<ILoggingEvent>> writers = List.of(open(), open());

        for (int line = 0; line < 3500; line++) {
            write(writers.get(line % 2), line + PADDING);
            assertThat(Files.size(log.path())).isLessThan(LIMIT + 11_000);
        }

        assertThat(log.path().getParent().toFile().list()).containsExactlyInAnyOrder("job.log", "job.log.1");
        assertThat(log.backup()).hasSize(LIMIT);
        List<Integer> kept = (Files.readString(log.backup()) + Files.readString(log.path()))
                .lines()
                .skip(1)
                .map(line -> Integer.valueOf(line.split(" ")[2]))
                .toList();
        assertThat(kept)
                .isEqualTo(IntStream.range(3500 - kept.size(), 3500).boxed().toList());
    }

    @Test
    void whatTheJvmPrintsAfterSeveralRolloversStillEndsTheLog() throws IOException {
        try (OutputStream standardError = new FileOutputStream(log.path().toFile(), true)) {
            Appender<ILoggingEvent> appender = open();
            IntStream.range(0, 2500).forEach(line -> write(appender, line + PADDING));

            standardError.write("# A fatal error has been detected\n".getBytes(UTF_8));
        }

        assertThat(log.tail(2)).contains(" 2499 ").endsWith("x\n# A fatal error has been detected\n");
    }

    @Test
    void aProcessThatComesSecondToARolloverKeepsTheBackup() throws IOException {
        Files.writeString(log.path(), "0123456789\n".repeat(2 << 20) + "before\n");
        write(open(), "after");

        new CopyTruncatePolicy(log).rollover();

        assertThat(log.backup()).hasSize(LIMIT);
        assertThat(log.path()).hasContent("1970-01-01T00:00:00.000Z INFO after");
        assertThat(log.tail(2)).startsWith("before\n");
    }

    private Appender<ILoggingEvent> open() {
        appenders.add(LogConfigurator.appender(
                new LoggerContext(), new LineLayout(false), log.path().toString()));
        return appenders.get(appenders.size() - 1);
    }

    private static void write(Appender<ILoggingEvent> appender, String message) {
        LoggingEvent event = new LoggingEvent();
        event.setInstant(Instant.EPOCH);
        event.setLevel(Level.INFO);
        event.setMessage(message);
        event.setMDCPropertyMap(Map.of());
        appender.doAppend(event);
    }
}
