package io.duckula.logging;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.ClassicConstants;
import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.spi.ContextAwareBase;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.slf4j.bridge.SLF4JBridgeHandler;

/**
 * Sends logs to standard error, at the level that {@code DUCKULA_LOG} names. Logback finds this class as a service; it is
 * code because parsing XML would slow every command's start. {@code -Dlogback.configurationFile} takes its place.
 */
public final class StderrLogging extends ContextAwareBase implements Configurator {
    /** Their failures reach us as exceptions, which we report once and with a cure. Their own reports only add noise. */
    private static final List<String> SILENCED_LIBRARIES = List.of(
            "org.apache.zookeeper",
            "org.apache.curator",
            "org.apache.kafka",
            "org.mariadb.jdbc",
            "com.github.shyiko",
            "org.apache.tapestry5.ioc.Registry");

    /** They list their own parts at every start. */
    private static final List<String> TALKATIVE_LIBRARIES = List.of("org.eclipse.jetty", "org.apache.tapestry5");

    private static final Map<String, Level> LEVELS =
            Map.of("", Level.INFO, "debug", Level.DEBUG, "info", Level.INFO, "warn", Level.WARN);

    @Override
    public ExecutionStatus configure(LoggerContext context) {
        SLF4JBridgeHandler.removeHandlersForRootLogger();
        SLF4JBridgeHandler.install();
        if (isReplaced()) {
            return ExecutionStatus.INVOKE_NEXT_IF_ANY;
        }
        String wanted = System.getenv().getOrDefault("DUCKULA_LOG", "").toLowerCase(Locale.ROOT);
        Level level = LEVELS.getOrDefault(wanted, Level.INFO);
        boolean debug = level.equals(Level.DEBUG);

        Logger root = context.getLogger(Logger.ROOT_LOGGER_NAME);
        root.addAppender(appender(context, new LineLayout(debug)));
        // Libraries stop at INFO even when debugging: below it they print statements and packets, secrets included.
        root.setLevel(debug ? Level.INFO : level);
        context.getLogger("io.duckula").setLevel(level);
        if (!debug) {
            SILENCED_LIBRARIES.forEach(library -> context.getLogger(library).setLevel(Level.OFF));
            TALKATIVE_LIBRARIES.forEach(library -> context.getLogger(library).setLevel(Level.WARN));
        }
        if (!LEVELS.containsKey(wanted)) {
            root.warn("DUCKULA_LOG is '{}', which is ignored. Use debug, info or warn.", wanted);
        }
        return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
    }

    /** Whether the user has configured Logback, so that logs may go elsewhere than to standard error. */
    public static boolean isReplaced() {
        return System.getProperty(ClassicConstants.CONFIG_FILE_PROPERTY) != null;
    }

    private static ConsoleAppender<ILoggingEvent> appender(LoggerContext context, LineLayout layout) {
        LayoutWrappingEncoder<ILoggingEvent> encoder = new LayoutWrappingEncoder<>();
        encoder.setContext(context);
        encoder.setLayout(layout);
        encoder.setCharset(UTF_8);
        encoder.start();
        ConsoleAppender<ILoggingEvent> appender = new ConsoleAppender<>();
        appender.setContext(context);
        appender.setTarget("System.err");
        appender.setEncoder(encoder);
        appender.start();
        return appender;
    }
}
