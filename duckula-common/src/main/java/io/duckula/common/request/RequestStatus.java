package io.duckula.common.request;

import io.duckula.common.source.catalog.TableName;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A request as operators see it. The components are the members of each of {@code requests} in {@code duckula status --json}.
 *
 * @param state {@code waiting}, the step that is under way, or how it has ended
 * @param table the one that is being worked on; otherwise those that it is for, or {@code *} for all
 * @param rows the rows or entries that the step has passed; at the end, the rows that were written
 * @param estimatedRows null if the source has no count, or that has turned out too low
 * @param lines what it has found and done, or else the problem and the cure
 */
public record RequestStatus(
        String id,
        String action,
        String cause,
        String reason,
        String createdAt,
        String state,
        String table,
        long rows,
        @Nullable Long estimatedRows,
        @Nullable Long rowsPerSecond,
        @Nullable Long secondsLeft,
        @Nullable String endedAt,
        List<String> lines) {
    private static final int MOST_TABLES_NAMED = 3;

    public static RequestStatus of(Request request) {
        RequestResult result = request.result();
        RequestProgress progress = result == null ? request.progress() : null;
        Long estimate = progress == null || progress.estimate() <= progress.done() ? null : progress.estimate();
        Long rate = progress == null || progress.perSecond() == 0 ? null : progress.perSecond();
        long rows = progress != null ? progress.done() : result != null ? result.rows() : 0;
        return new RequestStatus(
                request.id(),
                request.action().label(),
                request.cause(),
                request.reason(),
                Instant.parse(request.createdAt())
                        .truncatedTo(ChronoUnit.SECONDS)
                        .toString(),
                progress != null
                        ? progress.step().label()
                        : result != null ? result.state().label() : "waiting",
                progress == null || progress.table().isEmpty()
                        ? tables(request.scope().tables())
                        : progress.table(),
                rows,
                estimate,
                rate,
                estimate == null || rate == null ? null : (estimate - rows + rate - 1) / rate,
                result == null ? null : result.at(),
                result == null ? List.of() : lines(result));
    }

    private static String tables(List<TableName> tables) {
        String named = tables.stream()
                .limit(MOST_TABLES_NAMED)
                .map(TableName::toString)
                .collect(Collectors.joining(", "));
        return tables.isEmpty()
                ? "*"
                : named
                        + (tables.size() > MOST_TABLES_NAMED
                                ? " and " + (tables.size() - MOST_TABLES_NAMED) + " more"
                                : "");
    }

    private static List<String> lines(RequestResult result) {
        RequestResult.Comparison found = result.comparison();
        Stream<String> counts = found == null
                ? Stream.empty()
                : Stream.of("Compared " + found.rows() + " rows. Differences found: " + found.found() + "; remaining: "
                        + found.remaining() + ".");
        return Stream.of(
                        counts,
                        result.lines().stream(),
                        Stream.of(result.problem(), result.cure()).filter(Objects::nonNull))
                .flatMap(part -> part)
                .toList();
    }

    /** Such as {@code writing shop.orders, 1200 of about 4800 rows, 400 a second, about 9s left}. */
    public String describe() {
        if (state.equals("waiting")) {
            return "waiting, for " + table;
        }
        return state + " " + table + ", " + rows + (estimatedRows == null ? "" : " of about " + estimatedRows) + " rows"
                + (rowsPerSecond == null ? "" : ", " + rowsPerSecond + " a second")
                + (secondsLeft == null ? "" : ", about " + timeLeft() + " left");
    }

    /** Such as {@code 1m30s}; null if it is not known. */
    public @Nullable String timeLeft() {
        return secondsLeft == null
                ? null
                : Duration.ofSeconds(secondsLeft)
                        .toString()
                        .substring("PT".length())
                        .toLowerCase(Locale.ROOT);
    }
}
