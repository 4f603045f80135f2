package io.duckula.engine;

import static java.util.Objects.requireNonNullElse;

import io.duckula.common.deadletter.DeadLetters;
import io.duckula.common.job.StoredJob;
import io.duckula.common.request.Request;
import io.duckula.common.request.RequestResult;
import io.duckula.common.request.RequestStatus;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.text.UserInput;
import io.duckula.engine.assembly.Requester;
import io.duckula.engine.config.EngineContext;
import io.duckula.engine.job.ResolvedJob;
import io.duckula.engine.repair.DumpOwners;
import io.duckula.plugin.InvalidInputException;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Shows and cancels a job's loads, repairs and comparisons, and deals with its dead letters. */
public final class JobRequests {
    private final SpecKey key;
    private final EngineContext engine;
    private final StoredJob stored;

    JobRequests(SpecKey key, EngineContext engine) {
        this.key = key;
        this.engine = engine;
        this.stored = engine.job(key);
    }

    /** The open ones, oldest first, and then the latest that have ended, newest first. */
    public List<RequestStatus> list() {
        return stored.requests().all().stream().map(RequestStatus::of).toList();
    }

    /** The job stops working on it within a second. One that nobody had asked for leaves a warning, since the target needed it. */
    public RequestStatus cancel(String id) {
        Request open = stored.requests().open().stream()
                .filter(request -> request.id().equals(id))
                .findFirst()
                .orElseThrow(() -> new InvalidInputException(
                        key + " has no open request " + UserInput.quote(id) + ".",
                        "`duckula requests " + key.kind().label() + " " + key.id() + "` lists them."));
        if (open.automatic()) {
            stored.warn(
                    "cancelled",
                    "A load or a repair was cancelled. " + open.reason(),
                    "Run a resync, or clear this warning if the target need not follow.");
        }
        stored.requests().cancel(id, Instant.now());
        return RequestStatus.of(requireNonNullElse(stored.requests().find(id), open));
    }

    /** Has the jobs that write the rows send the dead letters again. The result has a line for each, and has failed if any is kept. */
    public RequestResult replayDeadLetters(Requester requester) {
        ResolvedJob job = ResolvedJob.of(key, engine);
        List<DumpOwners.Share> shares = key.kind() == Kind.DUMP
                ? DumpOwners.shares(job)
                : List.of(new DumpOwners.Share(job.config().owner(), List.of()));
        return shares.stream()
                .map(share -> requester.run(
                        share.job(),
                        Request.asked(
                                Request.Action.REPLAY,
                                "replay",
                                "A replay of the dead letters of " + key + " was asked for.",
                                new Request.Scope(
                                        share.tables(), "", share.job().equals(key) ? "" : key.toString(), Map.of(), 0),
                                Instant.now())))
                .reduce(RequestResult::plus)
                .orElseThrow();
    }

    /**
     * Removes dead letters, and returns them. The target stays without their rows, which a warning says for each table.
     *
     * @param through the highest {@link DeadLetters.Stored#sequence} that the caller has seen; later letters stay
     */
    public List<DeadLetters.Stored> discardDeadLetters(long through) {
        DeadLetters letters = new DeadLetters(engine.session(), key.kind().label(), key.id());
        List<DeadLetters.Stored> all = letters.list().stream()
                .filter(each -> each.sequence() <= through)
                .toList();
        all.stream()
                .map(each -> each.letter().table())
                .distinct()
                .forEach(table -> stored.warn(
                        "discarded:" + table,
                        "Dead letters" + (table.isEmpty() ? "" : " of " + table)
                                + " were discarded, so the target lacks their changes.",
                        "Once the target can take them, run a resync. Or clear this warning if they are not needed."));
        return all.stream().filter(letters::remove).toList();
    }
}
