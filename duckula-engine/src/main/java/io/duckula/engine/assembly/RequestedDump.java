package io.duckula.engine.assembly;

import io.duckula.common.job.Completion;
import io.duckula.common.job.JobContext;
import io.duckula.common.job.Source;
import io.duckula.common.pipeline.ChangeSink;
import io.duckula.common.request.Request;
import io.duckula.common.request.RequestProgress;
import io.duckula.common.request.Requests;
import io.duckula.common.source.read.ScanPosition;
import io.duckula.common.source.read.SnapshotReader;
import io.duckula.dump.Dump;
import io.duckula.dump.DumpProgress;
import io.duckula.dump.ProgressEstimate;
import io.duckula.engine.job.ResolvedJob;
import io.duckula.engine.repair.DumpOwners;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A dump whose rows the tasks and consumers of its target write, each as a request. It emits nothing itself, and stores their
 * progress as its own. When it is stopped it cancels its request, and the next run asks for the rest.
 */
final class RequestedDump implements Source<Boolean> {
    private final ResolvedJob job;
    private final Map<String, String> items;
    private final Dump dump;
    private final List<DumpOwners.Share> shares;
    private final JobContext context;
    private final Requester requester;
    private volatile @Nullable ProgressEstimate estimate;
    private volatile DumpProgress progress = new DumpProgress("", null, 0, false);

    RequestedDump(
            ResolvedJob job, Map<String, String> items, Dump dump, List<DumpOwners.Share> shares, JobContext context) {
        this.job = job;
        this.items = items;
        this.dump = dump;
        this.shares = shares;
        this.context = context;
        this.requester = new Requester(job.engine(), this::mirror);
    }

    @Override
    public void prepare() {
        try (SnapshotReader reader = job.engine().source(job.instance()).reader()) {
            progress = dump.resumeOrBegin(reader, context);
            estimate = ProgressEstimate.of(dump.tables().apply(reader), reader, progress.rows(), Instant.now());
        }
    }

    @Override
    public void run(ChangeSink<Boolean> sink) {
        for (DumpOwners.Share share : shares) {
            cancelOpenRequests(share);
            Request.Scope scope =
                    new Request.Scope(share.tables(), "", job.key().toString(), items, 0);
            Request request = Request.asked(
                            Request.Action.REWRITE, "dump", job.key() + " was started.", scope, Instant.now())
                    .with(
                            new RequestProgress(
                                    0,
                                    RequestProgress.Step.WRITING,
                                    progress.position(),
                                    "",
                                    progress.rows(),
                                    progress.rows(),
                                    0,
                                    0),
                            null);
            LoggerFactory.getLogger(RequestedDump.class)
                    .info("{} has {} write its rows, as the request {}.", job.key(), share.job(), request.id());
            try {
                advance(
                        progress.position(),
                        requester.run(share.job(), request).orThrow().rows(),
                        false);
            } catch (CancellationException stopped) {
                Thread.interrupted();
                cancelOpenRequests(share);
                throw stopped;
            }
        }
        advance(null, progress.rows(), true);
    }

    /** One may be left of a run that was killed. */
    private void cancelOpenRequests(DumpOwners.Share share) {
        Requests requests = job.engine().job(share.job()).requests();
        requests.open().stream()
                .filter(request -> request.action() == Request.Action.REWRITE
                        && request.scope().job().equals(job.key().toString()))
                .forEach(request -> requests.cancel(request.id(), Instant.now()));
    }

    private void mirror(Request request) {
        RequestProgress reached = request.progress();
        if (reached != null && reached.cursor() != null) {
            advance(reached.cursor(), reached.rows(), false);
        }
    }

    private void advance(@Nullable ScanPosition position, long rows, boolean finished) {
        DumpProgress next = new DumpProgress(progress.purpose(), position, rows, finished);
        if (!next.equals(progress)) {
            next.store(context.store());
            context.counter("read").accept(rows - progress.rows());
            progress = next;
        }
    }

    @Override
    public void stop() {
        requester.stop();
    }

    @Override
    public void checkpoint(Boolean acknowledged) {}

    @Override
    public Progress progress(@Nullable Boolean acknowledged) {
        ProgressEstimate known = estimate;
        DumpProgress done = progress;
        return known == null
                ? new Progress(null, null)
                : new Progress(
                        known.describe(done, Instant.now()), null, new Completion(done.rows(), known.totalRows()));
    }

    @Override
    public void close() {}
}
