package io.duckula.task.value;

import io.duckula.plugin.ByteSink;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** TIMESTAMP values as a session in one time zone prints them. Thread-safe, and allocates nothing per value. */
public final class TimestampText {
    /** MySQL's range ends in 2038, and MariaDB's with the last unsigned 32-bit second. */
    private static final long LAST_SECOND = 0xFFFF_FFFFL;

    private static final int SECONDS_PER_DAY = 86_400;
    private static final LocalDate FIRST_MONTH = LocalDate.of(1969, 12, 1);

    /** The epoch day on which each month of the range begins, with a spare month at either end. */
    private static final int[] MONTH_STARTS = IntStream.range(0, (2106 - 1970) * 12 + 5)
            .map(month -> (int) FIRST_MONTH.plusMonths(month).toEpochDay())
            .toArray();

    private static final Map<ZoneId, TimestampText> BY_ZONE = new ConcurrentHashMap<>();

    /** {@code offsets[i]} holds from {@code transitions[i - 1]} until just before {@code transitions[i]}. */
    private final long[] transitions;

    private final int[] offsets;

    private TimestampText(ZoneId zone) {
        ZoneRules rules = zone.getRules();
        transitions = Stream.iterate(
                        rules.nextTransition(Instant.EPOCH),
                        next -> next != null && next.toEpochSecond() <= LAST_SECOND,
                        previous -> rules.nextTransition(previous.getInstant()))
                .mapToLong(ZoneOffsetTransition::toEpochSecond)
                .toArray();
        offsets = new int[transitions.length + 1];
        for (int i = 0; i < offsets.length; i++) {
            Instant start = Instant.ofEpochSecond(i == 0 ? 0 : transitions[i - 1]);
            offsets[i] = rules.getOffset(start).getTotalSeconds();
        }
    }

    /** The shared instance for a zone. */
    public static TimestampText in(ZoneId zone) {
        return BY_ZONE.computeIfAbsent(zone, TimestampText::new);
    }

    /** Appends an instant from 1970 to 2106 with {@code scale} fraction digits. The epoch itself is the zero date. */
    public void write(long epochSecond, int micros, int scale, ByteSink sink) {
        int secondOfDay = 0;
        if (epochSecond == 0 && micros == 0) {
            TemporalText.writeDate(0, 0, 0, sink);
        } else {
            int found = Arrays.binarySearch(transitions, epochSecond);
            long local = epochSecond + offsets[found >= 0 ? found + 1 : -found - 1];
            writeDate((int) Math.floorDiv(local, SECONDS_PER_DAY), sink);
            secondOfDay = Math.floorMod(local, SECONDS_PER_DAY);
        }
        sink.writeByte(' ');
        TemporalText.writeTime(secondOfDay / 3600, secondOfDay / 60 % 60, secondOfDay % 60, micros, scale, sink);
    }

    private static void writeDate(int epochDay, ByteSink sink) {
        // The average month of 30.4375 days gives an estimate that is off by one at most.
        int index = (epochDay - MONTH_STARTS[0]) * 16 / 487;
        if (MONTH_STARTS[index] > epochDay) {
            index--;
        } else if (MONTH_STARTS[index + 1] <= epochDay) {
            index++;
        }
        int months = FIRST_MONTH.getYear() * 12 + FIRST_MONTH.getMonthValue() - 1 + index;
        TemporalText.writeDate(months / 12, months % 12 + 1, epochDay - MONTH_STARTS[index] + 1, sink);
    }
}
