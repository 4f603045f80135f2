package io.duckula.common.text;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import io.duckula.plugin.InvalidInputException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Cron expressions of five fields, in UTC. */
public final class Cron {
    private static final CronParser PARSER = new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX));
    private static final Map<String, String> WORDS =
            Map.of("@hourly", "0 * * * *", "@daily", "0 0 * * *", "@weekly", "0 0 * * 0", "@monthly", "0 0 1 * *");
    private static final String CURE =
            "Write minute, hour, day, month and weekday in UTC, such as '30 2 * * *', or @hourly, @daily, @weekly or @monthly.";

    private Cron() {}

    /**
     * The expression as five fields with single spaces.
     *
     * @throws InvalidInputException if it is malformed, or never fires
     */
    public static String check(String text) {
        String fields = UserInput.ascii(UserInput.unquote(text)).replaceAll("[\\s\\h]+", " ");
        String expression = WORDS.getOrDefault(fields.toLowerCase(Locale.ROOT), fields);
        next(expression, Instant.EPOCH);
        return expression;
    }

    /** The first time after the given one at which a checked expression fires. */
    public static Instant next(String expression, Instant after) {
        Optional<ZonedDateTime> next;
        try {
            next = ExecutionTime.forCron(PARSER.parse(expression))
                    .nextExecution(after.truncatedTo(ChronoUnit.SECONDS).atZone(ZoneOffset.UTC));
        } catch (RuntimeException e) {
            throw new InvalidInputException("The cron expression is malformed.", CURE, e);
        }
        return next.orElseThrow(() -> new InvalidInputException("The cron expression never fires.", CURE))
                .toInstant();
    }
}
