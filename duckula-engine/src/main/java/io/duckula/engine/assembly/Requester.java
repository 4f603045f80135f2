package io.duckula.engine.assembly;

import static java.util.Objects.requireNonNull;

import io.duckula.common.Backoff;
import io.duckula.common.DaemonThreads;
import io.duckula.common.JobCodes;
import io.duckula.common.job.JobHost;
import io.duckula.common.job.StoredJob;
import io.duckula.common.request.Request;
import io.duckula.common.request.RequestResult;
import io.duckula.common.request.Requests;
import io.duckula.common.spec.SpecKey;
import io.duckula.engine.config.EngineContext;
import io.duckula.engine.repair.RunMode;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.RetriableException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Stores requests and waits for them. While their job is not running, it carries them out itself, under that job's lock and
 * without a stream. One thread uses it, and any may stop it.
 */
public final class Requester {
    private static final Duration POLL = Duration.ofMillis(200);

    private final EngineContext engine;
    private final Consumer<Request> listener;
    private final Backoff polls = new Backoff(POLL, POLL);
    private volatile @Nullable JobHost host;
    private volatile boolean stopped;

    /** {@code listener} is shown the request several times a second, by one thread at a time. */
    public Requester(EngineContext engine, Consumer<Request> listener) {
        this.engine = engine;
        this.listener = listener;
    }

    /**
     * Returns once the request has ended.
     *
     * @throws CancellationException after {@link #stop}; the request stays open
     */
    public RequestResult run(SpecKey job, Request request) {
        StoredJob stored = engine.job(job);
        stored.requireCurrentRelease();
        Requests requests = stored.requests();
        requests.add(request);
        do {
            try {
                RequestResult result = look(job, requests, request.id());
                if (result != null) {
                    return result;
                }
                if (stored.processes().isEmpty()) {
                    carryOut(job, request, requests);
                }
            } catch (RetriableException outage) {
                LoggerFactory.getLogger(Requester.class)
                        .debug("The request {} cannot be followed now.", request.id(), outage);
            }
        } while (polls.pause());
        throw new CancellationException("The wait for a request was stopped");
    }

    private synchronized @Nullable RequestResult look(SpecKey job, Requests requests, String id) {
        Request now = requests.find(id);
        if (now == null) {
            throw new FatalException(
                    JobCodes.REQUEST_CANCELLED,
                    job + " no longer has the request " + id + ".",
                    "Check that the job still exists, and ask again.");
        }
        listener.accept(now);
        return now.result();
    }

    private void carryOut(SpecKey job, Request request, Requests requests) {
        RunMode mode = RunMode.command(request.id(), () -> requireNonNull(host).stop());
        JobHost own = new JobHost(
                engine.session(),
                job.kind().label(),
                job.id(),
                () -> engine.specs().find(job) == null ? null : new StoredJobDefinition(job, engine, Map.of(), mode));
        host = own;
        Backoff looks = new Backoff(POLL, POLL);
        DaemonThreads.start(job + " progress", () -> watch(job, requests, request.id(), looks));
        try {
            if (!stopped) {
                own.runIfFree(request.cause() + " " + job.id());
            }
        } catch (RetriableException outage) {
            throw outage;
        } catch (DuckulaException failure) {
            requests.end(request, RequestResult.failed(Instant.now(), failure, List.of()));
            throw failure;
        } finally {
            looks.stop();
        }
    }

    private void watch(SpecKey job, Requests requests, String id, Backoff looks) {
        while (looks.pause()) {
            try {
                if (look(job, requests, id) != null) {
                    return;
                }
            } catch (DuckulaException unreachable) {
                LoggerFactory.getLogger(Requester.class)
                        .debug("The request {} cannot be followed now.", id, unreachable);
            }
        }
    }

    /** Ends the wait, and any work on the request in this process. */
    public void stop() {
        stopped = true;
        polls.stop();
        JobHost running = host;
        if (running != null) {
            running.stop();
        }
    }
}
