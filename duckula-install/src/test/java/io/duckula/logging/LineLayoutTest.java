package io.duckula.logging;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.LoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import java.io.IOException;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class LineLayoutTest {
    @Test
    void anEventIsOneLineWithTheReasonAndNoStackTrace() {
        assertThat(new LineLayout(false).doLayout(event("Table a\r\nb\u001b[2J failed")))
                .isEqualTo("1970-01-01T00:00:00.000Z WARN Table a b [2J failed (disk full)\n");
    }

    @Test
    void aReasonThatTheMessageHoldsIsNotRepeated() {
        assertThat(new LineLayout(false).doLayout(event("Failed: disk full"))).endsWith(" WARN Failed: disk full\n");
    }

    @Test
    void debuggingAddsTheOriginAndTheStackTrace() {
        assertThat(new LineLayout(true).doLayout(event("Failed")))
                .contains("[reader] example: Failed\njava.io.IOException: disk full", "\tat ");
    }

    private static LoggingEvent event(String message) {
        LoggingEvent event = new LoggingEvent();
        event.setInstant(Instant.EPOCH);
        event.setLevel(Level.WARN);
        event.setThreadName("reader");
        event.setLoggerName("example");
        event.setMessage(message);
        event.setThrowableProxy(new ThrowableProxy(new IOException("disk full")));
        return event;
    }
}
