package io.duckula.logging;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.ClassicConstants;
import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.Appender;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.rolling.RollingFileAppender;
import ch.qos.logback.core.rolling.SizeBasedTriggeringPolicy;
import ch.qos.logback.core.spi.ContextAwareBase;
import ch.qos.logback.core.util.Duration;
import ch.qos.logback.core.util.FileSize;
import io.duckula.scheduler.launch.local.LogFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.slf4j.bridge.SLF4JBridgeHandler;

/**
 * Sends logs to standard error, or for a detached process to its bounded {@link LogFile}, at the level that {@code
 * DUCKULA_LOG} names. Logback finds this class as a service; it is code because parsing XML would slow every command's
 * start. {@code -Dlogback.configurationFile} takes its place.
 */
public final class LogConfigurator extends ContextAwareBase implements Configurator {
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
        root.addAppender(appender(context, new LineLayout(debug), System.getenv(LogFile.VARIABLE)));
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

    /** Closes the appenders, so that no thread's log line can follow what is then written to standard error. */
    public static void stop() {
        ((LoggerContext) LoggerFactory.getILoggerFactory()).stop();
    }

    /** @param file null for standard error */
    static Appender<ILoggingEvent> appender(LoggerContext context, LineLayout layout, @Nullable String file) {
        LayoutWrappingEncoder<ILoggingEvent> encoder = new LayoutWrappingEncoder<>();
        encoder.setContext(context);
        encoder.setLayout(layout);
        encoder.setCharset(UTF_8);
        encoder.start();
        OutputStreamAppender<ILoggingEvent> appender = file == null ? standardError() : rolling(file);
        appender.setContext(context);
        appender.setEncoder(encoder);
        appender.start();
        return appender;
    }

    private static OutputStreamAppender<ILoggingEvent> standardError() {
        ConsoleAppender<ILoggingEvent> appender = new ConsoleAppender<>();
        appender.setTarget("System.err");
        return appender;
    }

    private static OutputStreamAppender<ILoggingEvent> rolling(String file) {
        SizeBasedTriggeringPolicy<ILoggingEvent> trigger = new SizeBasedTriggeringPolicy<>();
        trigger.setMaxFileSize(new FileSize(CopyTruncatePolicy.MAX_BYTES));
        // By default Logback looks at the size only once a minute, in which a job can log gigabytes.
        trigger.setCheckIncrement(Duration.buildByMilliseconds(0));
        trigger.start();
        RollingFileAppender<ILoggingEvent> appender = new RollingFileAppender<>();
        appender.setFile(file);
        appender.setTriggeringPolicy(trigger);
        appender.setRollingPolicy(new CopyTruncatePolicy(new LogFile(Path.of(file))));
        return appender;
    }
}
