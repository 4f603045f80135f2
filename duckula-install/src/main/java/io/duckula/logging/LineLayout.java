package io.duckula.logging;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.LayoutBase;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * Time in UTC, level and message, on one line: text from a source cannot forge a second line or steer a terminal. For
 * debugging it adds the thread, the logger and the stack trace.
 */
final class LineLayout extends LayoutBase<ILoggingEvent> {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);
    private static final Pattern CONTROLS = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]+");

    private final boolean debug;

    LineLayout(boolean debug) {
        this.debug = debug;
    }

    @Override
    public String doLayout(ILoggingEvent event) {
        String message = String.valueOf(event.getFormattedMessage());
        IThrowableProxy failure = event.getThrowableProxy();
        if (debug) {
            String origin = "[" + event.getThreadName() + "] " + event.getLoggerName() + ": ";
            return line(event, origin + message) + (failure == null ? "" : ThrowableProxyUtil.asString(failure));
        }
        if (failure == null) {
            return line(event, message);
        }
        String reason = Objects.requireNonNullElse(failure.getMessage(), failure.getClassName());
        return line(event, message.contains(reason) ? message : message + " (" + reason + ")");
    }

    private static String line(ILoggingEvent event, String text) {
        return TIME.format(event.getInstant()) + " " + event.getLevel() + " "
                + CONTROLS.matcher(text).replaceAll(" ") + "\n";
    }
}
