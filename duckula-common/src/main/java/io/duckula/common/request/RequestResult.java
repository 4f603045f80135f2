package io.duckula.common.request;

import com.fasterxml.jackson.annotation.JsonValue;
import io.duckula.common.JobCodes;
import io.duckula.common.text.MessageLimits;
import io.duckula.plugin.Code;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.FatalException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a request has ended.
 *
 * @param at an ISO instant
 * @param rows those that were written
 * @param comparison null if the target was not read back
 * @param lines sentences for the operator
 * @param errorCode null unless it has failed, as are the problem and the cure
 */
public record RequestResult(
        State state,
        String at,
        long rows,
        @Nullable Comparison comparison,
        List<String> lines,
        @Nullable String errorCode,
        @Nullable String problem,
        @Nullable String cure) {
    private static final int LONGEST_TEXT = 2000;

    /** The ways to end. */
    public enum State {
        FINISHED,
        FAILED,
        CANCELLED;

        @JsonValue
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * What reading the target back has found.
     *
     * @param counts by the label of each kind of difference
     * @param remaining how many of those are not repaired
     * @param sample some of them, in words
     */
    public record Comparison(long rows, long entries, Map<String, Long> counts, long remaining, List<String> sample) {
        public long found() {
            return counts.values().stream().mapToLong(Long::longValue).sum();
        }

        public Comparison plus(Comparison other) {
            Map<String, Long> sums = new LinkedHashMap<>(counts);
            other.counts.forEach((kind, count) -> sums.merge(kind, count, Long::sum));
            return new Comparison(
                    rows + other.rows,
                    entries + other.entries,
                    sums,
                    remaining + other.remaining,
                    Stream.concat(sample.stream(), other.sample.stream()).toList());
        }
    }

    public static RequestResult finished(Instant at, long rows, @Nullable Comparison comparison, List<String> lines) {
        return new RequestResult(State.FINISHED, at.toString(), rows, comparison, List.copyOf(lines), null, null, null);
    }

    public static RequestResult failed(Instant at, DuckulaException failure, List<String> lines) {
        return new RequestResult(
                State.FAILED,
                at.toString(),
                0,
                null,
                List.copyOf(lines),
                failure.code().toString(),
                MessageLimits.shorten(failure.problem(), LONGEST_TEXT),
                MessageLimits.shorten(failure.cure(), LONGEST_TEXT));
    }

    static RequestResult cancelled(Instant at) {
        return new RequestResult(State.CANCELLED, at.toString(), 0, null, List.of(), null, null, null);
    }

    /** The result of a request that was carried out in two parts. */
    public RequestResult plus(RequestResult other) {
        return state != State.FINISHED || other.state != State.FINISHED
                ? (state != State.FINISHED ? this : other)
                : new RequestResult(
                        state,
                        other.at,
                        rows + other.rows,
                        Stream.of(comparison, other.comparison)
                                .filter(Objects::nonNull)
                                .reduce(Comparison::plus)
                                .orElse(null),
                        Stream.concat(lines.stream(), other.lines.stream())
                                .distinct()
                                .toList(),
                        null,
                        null,
                        null);
    }

    /** Throws {@link FatalException} unless the request has finished. */
    public RequestResult orThrow() {
        if (state == State.CANCELLED) {
            throw new FatalException(
                    JobCodes.REQUEST_CANCELLED,
                    "The request was cancelled.",
                    "Ask for it again to have it start anew.");
        }
        if (state == State.FAILED) {
            throw new FatalException(Code.of(String.valueOf(errorCode)), String.valueOf(problem), String.valueOf(cure));
        }
        return this;
    }
}
