package io.duckula.consumer;

import io.duckula.common.text.Typed;
import io.duckula.plugin.InvalidInputException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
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
     * @throws InvalidInputException if the text is none
     */
    static StartPosition parse(String text, ZoneId zone) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "earliest", "0" -> Edge.EARLIEST;
            case "latest", "now", "-1" -> Edge.LATEST;
            default -> text.matches("[0-9]{1,18}") ? new Offset(Long.parseLong(text)) : new Time(time(text, zone));
        };
    }

    private static Instant time(String text, ZoneId zone) {
        String iso = text.toUpperCase(Locale.ROOT).replace(' ', 'T');
        try {
            Instant time = iso.matches(".*T.*[Z+-].*")
                    ? OffsetDateTime.parse(iso).toInstant()
                    : LocalDateTime.parse(iso.contains("T") ? iso : iso + "T00:00")
                            .atZone(zone)
                            .toInstant();
            // Kafka gives negative times a meaning of their own.
            return Instant.ofEpochMilli(Math.max(0, time.toEpochMilli()));
        } catch (DateTimeException | ArithmeticException e) {
            throw new InvalidInputException(
                    "The start position " + Typed.quote(text) + " is not understood.",
                    "Write earliest, latest, an offset, or a time such as 2026-01-31T08:00:00Z.",
                    e);
        }
    }
}
