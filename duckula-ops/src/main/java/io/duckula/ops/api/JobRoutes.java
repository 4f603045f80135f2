package io.duckula.ops.api;

import io.duckula.common.deadletter.DeadLetter;
import io.duckula.common.deadletter.DeadLetters;
import io.duckula.common.job.StoredJob;
import io.duckula.common.job.Warning;
import io.duckula.common.request.RequestStatus;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.engine.JobRequests;
import io.duckula.engine.RowInspection;
import io.duckula.ops.api.RouteBuilder.Group;
import io.duckula.ops.console.guard.Refusal;
import io.duckula.plugin.InvalidInputException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The warnings, the dead letters and the requests of a job. */
record JobRoutes(Kind kind) {

    /** A dead letter without its row, whose values viewers are not meant to see. */
    record Letter(
            String table,
            String key,
            String position,
            @Nullable String code,
            String reason,
            String parkedAt,
            long sequence) {
        static Letter of(DeadLetters.Stored stored) {
            DeadLetter letter = stored.letter();
            return new Letter(
                    letter.table(),
                    letter.key(),
                    letter.position(),
                    letter.code(),
                    letter.reason(),
                    letter.parkedAt(),
                    stored.sequence());
        }
    }

    /** {@code key} has the value of each column of the table's key. */
    record RowQuery(String table, List<String> key) {}

    void declare(Group job) {
        job.post("/row", "Shows one row as the source and the target have it, and changes nothing.")
                .takes(RowQuery.class)
                .gives(RowInspection.InspectedRow.class)
                .by(call -> {
                    RowQuery query = call.json(RowQuery.class);
                    SpecKey key = call.existing(kind);
                    call.audit("looked at a row of " + query.table() + " in " + key);
                    return call.engine().inspect(key).run(query.table(), query.key());
                });
        job.get("/warnings", "Lists the job's warnings.")
                .givesList(Warning.class)
                .by(call -> stored(call).warnings());
        job.delete("/warnings", "Clears warnings, and lists those that it cleared.")
                .parameter("key", "One warning; by default all.")
                .givesList(Warning.class)
                .by(this::clearWarnings);
        job.get("/dead-letters", "Lists the rows that the job has parked.")
                .givesList(Letter.class)
                .by(call -> letters(call).list().stream().map(Letter::of).toList());
        job.delete("/dead-letters", "Discards the parked rows, and lists them.")
                .parameter(
                        "through",
                        "The highest sequence among those that were seen; letters that were parked later stay.")
                .givesList(Letter.class)
                .by(this::discard);
        job.get(
                        "/requests",
                        "Lists the job's loads, repairs and comparisons: the open ones, and then the latest that have ended.")
                .givesList(RequestStatus.class)
                .by(call -> requests(call).list());
        job.delete("/requests/{request}", "Cancels an open request.")
                .gives(RequestStatus.class)
                .by(this::cancel);
    }

    private RequestStatus cancel(Call call) {
        JobRequests requests = requests(call);
        try {
            RequestStatus cancelled = requests.cancel(call.part("request"));
            call.audit("cancelled " + cancelled.id());
            return cancelled;
        } catch (InvalidInputException notOpen) {
            throw new Refusal(404, notOpen.problem(), "GET lists the requests with their ids.");
        }
    }

    private JobRequests requests(Call call) {
        return call.engine().requests(call.existing(kind));
    }

    private List<Warning> clearWarnings(Call call) {
        String key = call.parameter("key");
        List<Warning> cleared = stored(call).clearWarnings(key);
        if (key != null && cleared.isEmpty()) {
            throw new Refusal(404, "The job has no warning of this key.", "GET lists the warnings with their keys.");
        }
        call.audit("cleared " + cleared.stream().map(Warning::key).toList());
        return cleared;
    }

    private List<Letter> discard(Call call) {
        List<Letter> discarded =
                requests(call).discardDeadLetters(call.number("through", Long.MAX_VALUE, Long.MAX_VALUE)).stream()
                        .map(Letter::of)
                        .toList();
        call.audit("discarded " + discarded.size());
        return discarded;
    }

    private StoredJob stored(Call call) {
        return call.engine().job(call.existing(kind));
    }

    private DeadLetters letters(Call call) {
        return call.engine().deadLetters(call.existing(kind));
    }
}
