package io.duckula.consumer;

import io.duckula.common.text.Times;
import io.duckula.common.text.UserInput;
import io.duckula.plugin.InvalidInputException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Locale;

/** Where a consumer's {@code from} puts every partition. */
public sealed interface StartPosition {
    /** The first or the next record of each partition. */
    enum Edge implements StartPosition {
        EARLIEST,
        LATEST
    }

    /** The same offset in each partition, or the nearest that it has. */
    record Offset(long offset) implements StartPosition {}

    /** The first record of each partition that was written at this time or later. */
    record Time(Instant time) implements StartPosition {}

    /**
     * Reads a position. As in the original duckula, -1 is the latest.
     *
     * @param zone for a time without an offset
     * @throws InvalidInputException if the text is none, or is ambiguous
     */
    static StartPosition parse(String written, ZoneId zone) {
        String text = UserInput.ascii(UserInput.unquote(written));
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "earliest", "0" -> Edge.EARLIEST;
            case "latest", "now", "-1" -> Edge.LATEST;
            default -> text.matches("[0-9]{1,18}") ? offset(text) : new Time(time(text, zone));
        };
    }

    /** An offset beyond the end means the end, so a time that was taken for one would skip the whole topic. */
    private static Offset offset(String digits) {
        if (digits.matches("20[2-9]\\d(0[1-9]|1[0-2])([0-2]\\d|3[01])(\\d{6})?|1[5-9]\\d{8}(\\d{3})?")) {
            throw new InvalidInputException(
                    "The start position " + digits + " could be an offset or a time.",
                    "Write a time as in 2026-01-31T08:00:00Z, or this offset with a zero before it.");
        }
        return new Offset(Long.parseLong(digits));
    }

    private static Instant time(String text, ZoneId zone) {
        Instant time = Times.parse(text, zone);
        if (time == null) {
            throw new InvalidInputException(
                    "The start position " + UserInput.quote(text) + " is not understood.",
                    "Write earliest, latest, an offset, or a time such as 2026-01-31T08:00:00Z.");
        }
        // Kafka gives negative times a meaning of their own.
        return Instant.ofEpochMilli(Math.max(0, time.toEpochMilli()));
    }
}
