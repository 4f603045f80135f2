package io.duckula.ops.api;

import io.duckula.common.job.JobStatus;
import io.duckula.common.job.StoredJob;
import io.duckula.common.job.Warning;
import io.duckula.common.letter.DeadLetter;
import io.duckula.common.letter.DeadLetters;
import io.duckula.common.spec.Kind;
import io.duckula.ops.LetterReplay;
import io.duckula.ops.api.RouteDraft.Group;
import io.duckula.ops.console.guard.Refusal;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What can be asked of, and done to, a job of any kind. */
final class JobRoutes {
    private final Kind kind;

    /** A dead letter without its row, whose values viewers are not meant to see. */
    record Letter(String table, String key, String position, String reason, String parkedAt) {
        static Letter of(DeadLetter letter) {
            return new Letter(letter.table(), letter.key(), letter.position(), letter.reason(), letter.parkedAt());
        }
    }

    /** {@code refusal} is null if the target took the letter, which is then gone. */
    record Replayed(Letter letter, @Nullable String refusal) {}

    JobRoutes(Kind kind) {
        this.kind = kind;
    }

    static void declareOverview(Group api) {
        api.get("/jobs", "Gives the status of every job, as `duckula status --json` does.")
                .givesList(JobStatus.class)
                .by(call -> call.services().jobs().status());
    }

    void declare(Group job) {
        job.get("/status", "Gives the job's status.").gives(JobStatus.class).by(this::status);
        job.get("/warnings", "Lists the job's warnings.")
                .givesList(Warning.class)
                .by(call -> stored(call).warnings());
        job.delete("/warnings", "Clears warnings, and lists those that it cleared.")
                .parameter("key", "One warning; by default all.")
                .givesList(Warning.class)
                .by(this::clearWarnings);
        job.get("/dead-letters", "Lists the rows that the job has parked.")
                .givesList(Letter.class)
                .by(call -> letters(call).list().stream()
                        .map(each -> Letter.of(each.letter()))
                        .toList());
        job.delete("/dead-letters", "Discards the parked rows, and lists them.")
                .givesList(Letter.class)
                .by(this::discard);
        job.post("/dead-letters/replay", "Sends the parked rows again, and waits up to a minute for the target.")
                .givesList(Replayed.class)
                .by(this::replay);
    }

    private JobStatus status(Call call) {
        return stored(call).status();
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
        DeadLetters letters = letters(call);
        List<Letter> discarded = letters.list().stream()
                .filter(letters::remove)
                .map(each -> Letter.of(each.letter()))
                .toList();
        call.audit("discarded " + discarded.size());
        return discarded;
    }

    /** A replay waits for a target that is down for ever, and a request must not. */
    private List<Replayed> replay(Call call) {
        if (letters(call).list().isEmpty()) {
            return List.of();
        }
        LetterReplay replay = call.services().letterReplay(call.existing(kind));
        CompletableFuture<Void> limit =
                CompletableFuture.runAsync(replay::stop, CompletableFuture.delayedExecutor(1, TimeUnit.MINUTES));
        try {
            return replay.run().stream()
                    .map(each -> new Replayed(Letter.of(each.letter()), each.refusal()))
                    .toList();
        } finally {
            limit.cancel(false);
        }
    }

    private StoredJob stored(Call call) {
        return call.services().jobs().get(call.existing(kind));
    }

    private DeadLetters letters(Call call) {
        return call.services().jobs().deadLetters(call.existing(kind));
    }
}
