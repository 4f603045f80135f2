package io.duckula.engine;

import io.duckula.common.job.StoredJob;
import io.duckula.common.request.Request;
import io.duckula.common.request.RequestResult;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.engine.assembly.Requester;
import io.duckula.engine.config.EngineContext;
import io.duckula.engine.job.ResolvedJob;
import io.duckula.engine.preflight.Preflight;
import io.duckula.engine.preflight.ServerTimeZone;
import io.duckula.plugin.InvalidInputException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Makes the target of a task or a consumer equal to its source again, by a request. A task that cannot read on is first moved to
 * the end of the log, so that it misses nothing that the rows do not have.
 */
public final class Resync {
    /**
     * What was done.
     *
     * @param movedTo the new position; null if it stayed
     * @param running whether the job is running
     */
    public record Outcome(@Nullable String movedTo, RequestResult result, boolean running) {}

    private final ResolvedJob job;

    Resync(SpecKey key, EngineContext engine) {
        if (key.kind() != Kind.TASK && key.kind() != Kind.CONSUMER) {
            throw new InvalidInputException(
                    "Only a task or a consumer can be resynced.", "For a dump, run `duckula verify DUMP_ID --repair`.");
        }
        Optional.ofNullable(engine.config(key).instance())
                .ifPresent(instance -> ServerTimeZone.adopt(instance.id(), engine));
        this.job = ResolvedJob.of(key, engine);
    }

    /**
     * Returns once the request has ended.
     *
     * @param tables names, or patterns as in an index's spec; none means all of the job's
     * @param where a condition that the rows must meet; empty for none
     */
    public Outcome run(List<String> tables, String where, Duration wait, Requester requester) {
        EngineContext engine = job.engine();
        StoredJob stored = engine.job(job.key());
        stored.requireCurrentRelease();
        Preflight.of(job.key(), engine).requireSource();
        String movedTo = recoverPosition(!tables.isEmpty() || !where.isBlank());
        Request request = Request.asked(
                Request.Action.RESYNC,
                "resync",
                "A resync was asked for.",
                TableScopes.of(job, tables, where, wait),
                Instant.now());
        return new Outcome(
                movedTo,
                requester.run(job.key(), request).orThrow(),
                stored.status().state().isLive());
    }

    private @Nullable String recoverPosition(boolean someRows) {
        if (job.key().kind() != Kind.TASK || job.stream().position() == null) {
            return null;
        }
        TaskHistory history = new TaskHistory(job.key().id(), job.engine());
        if (!history.isStuck()) {
            return null;
        }
        if (someRows) {
            throw new InvalidInputException(
                    job.key() + " has no position from which it can read on, so all of its tables are affected.",
                    "Run `duckula resync " + job.key().id() + "` without --tables and --where.");
        }
        return history.carryOnFromNow().text();
    }
}
