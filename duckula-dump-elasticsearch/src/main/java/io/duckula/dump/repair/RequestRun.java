package io.duckula.dump.repair;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.duckula.common.job.Commits;
import io.duckula.common.pipeline.BadRows;
import io.duckula.common.pipeline.MergePiece;
import io.duckula.common.pipeline.Merger;
import io.duckula.common.pipeline.OutageListener;
import io.duckula.common.pipeline.PipelineFailures;
import io.duckula.common.request.Request;
import io.duckula.common.request.RequestProgress;
import io.duckula.common.request.Requests;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.source.read.ScanPosition;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.Code;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.change.Change;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * One attempt at one request: its progress, its waits, and its end by a cancellation or with the job. One thread uses it, and
 * any may stop it. Each wait, and each note of progress, throws {@link CancellationException} once it is to end.
 */
public final class RequestRun implements OutageListener {
    private static final Duration SAVE_PERIOD = Duration.ofSeconds(1);
    private static final Duration LONGEST_WAIT = Duration.ofMillis(200);

    /** What all requests of one run of a job share. */
    public record Surroundings(
            PluginContext context,
            OutageListener outages,
            Requests requests,
            Merger merger,
            Waiter waiter,
            Commits commits) {}

    private final Request request;
    private final Surroundings job;
    private final Set<String> notes = new LinkedHashSet<>();
    private final List<Runnable> onStop = new CopyOnWriteArrayList<>();
    private final Instant begun;
    private RequestProgress progress;
    private Instant savedAt;
    private Instant stepBegun;
    private long doneAtStepBegin;
    private Duration idle = Duration.ZERO;
    private @Nullable Instant outageSince;
    private volatile @Nullable DuckulaException refusal;
    private volatile boolean stopped;

    RequestRun(Request request, Surroundings job) {
        this.request = request;
        this.job = job;
        this.progress = requireNonNull(request.progress());
        this.begun = job.waiter.instant();
        this.savedAt = begun;
        this.stepBegun = begun;
        this.doneAtStepBegin = progress.done();
    }

    public Request request() {
        return request;
    }

    public PluginContext context() {
        return job.context;
    }

    Merger merger() {
        return job.merger;
    }

    List<Request> openRequests() {
        return job.requests.open();
    }

    public Instant now() {
        return job.waiter.instant();
    }

    public RequestProgress progress() {
        return progress;
    }

    /** Goes on to a step, of the same instance's rows or of the next. */
    public void begin(int feed, RequestProgress.Step step) {
        progress = new RequestProgress(
                feed, step, null, "", progress.rows(), 0, feed == progress.feed() ? progress.estimate() : 0, 0);
        stepBegun = now();
        doneAtStepBegin = 0;
    }

    void estimate(long rows) {
        progress = new RequestProgress(
                progress.feed(),
                progress.step(),
                progress.cursor(),
                progress.table(),
                progress.rows(),
                progress.done(),
                rows,
                0);
    }

    /** Says that more rows or entries of a table are done; {@code cursor} is null unless the reading of rows may go on from there. */
    void passed(TableName table, long count, @Nullable ScanPosition cursor) {
        long done = progress.done() + count;
        long millis = Duration.between(stepBegun, now()).toMillis();
        progress = new RequestProgress(
                progress.feed(),
                progress.step(),
                cursor == null ? progress.cursor() : cursor,
                table.toString(),
                progress.rows() + (progress.step() == RequestProgress.Step.WRITING ? count : 0),
                done,
                progress.estimate(),
                millis == 0 ? 0 : (done - doneAtStepBegin) * 1000 / millis);
        check();
    }

    /** Adds a sentence to the result. */
    public void note(String sentence) {
        notes.add(sentence);
    }

    public List<String> notes() {
        return List.copyOf(notes);
    }

    /** Waits until the condition holds, which is asked again whenever a piece has ended, and every so often. */
    public void await(BooleanSupplier condition) {
        while (true) {
            check();
            if (condition.getAsBoolean()) {
                // A piece that was skipped for a refusal also counts as delivered.
                check();
                return;
            }
            Instant before = now();
            job.waiter.pause(LONGEST_WAIT);
            idle = idle.plus(Duration.between(before, now()));
        }
    }

    /** Offers a piece and waits for it. Returns false if it is discarded, so that it must be read again. */
    public boolean merge(MergePiece piece) {
        job.merger.offer(piece);
        await(() -> piece.state() != MergePiece.State.PENDING);
        return piece.state() == MergePiece.State.DELIVERED;
    }

    void pause(Duration length) {
        Instant end = now().plus(length);
        await(() -> !now().isBefore(end));
    }

    /** How long it has worked, without its waits for the stream, the target and the end of an outage. */
    Duration busy() {
        return Duration.between(begun, now()).minus(idle);
    }

    private void check() {
        DuckulaException refused = refusal;
        if (refused != null) {
            throw refused;
        }
        if (!stopped && !now().isBefore(savedAt.plus(SAVE_PERIOD))) {
            savedAt = now();
            save();
        }
        if (stopped) {
            throw new CancellationException("The request was cancelled, or its job is stopping");
        }
    }

    private void save() {
        try {
            if (job.commits.keepsProgress()
                    ? openRequests().stream().noneMatch(open -> open.id().equals(request.id()))
                    : !commit() || !job.requests.save(request.id(), progress)) {
                stop();
            }
        } catch (RetriableException outage) {
            LoggerFactory.getLogger(RequestRun.class).debug("The progress of a request is stored later", outage);
        }
    }

    /** Makes what was acknowledged permanent; false if it is lost, and the job starts over. */
    public boolean commit() {
        return job.commits.commit();
    }

    Commits commits() {
        return job.commits;
    }

    /** Decides on the rows that the target refuses; {@code parking} is null if a bad row is not parked. */
    public MergePiece.Refusals refusals(@Nullable BadRows parking) {
        AtomicLong parked = new AtomicLong();
        return new MergePiece.Refusals() {
            @Override
            public void refuse(Change change, DuckulaException failure) {
                if (hasGivenUp() || isLeftToTheComparison(failure)) {
                    return;
                }
                DuckulaException reason = failure;
                try {
                    if (parking != null && failure instanceof BadRowException badRow) {
                        parking.park(change, PipelineFailures.redacted(badRow, change));
                        job.context.counter("parked").accept(1);
                        if (parked.getAndIncrement() == 0) {
                            note("Rows that the target refuses are among the dead letters. The first: "
                                    + PipelineFailures.stopAt(change, badRow).describe());
                        }
                        return;
                    }
                } catch (BadRowException notKept) {
                    reason = notKept;
                }
                refusal = PipelineFailures.stopAt(change, reason);
                job.waiter.wake();
            }

            @Override
            public boolean hasGivenUp() {
                return isEnding();
            }
        };
    }

    /** An entry that was edited by hand can have a version above the source's. A request that compares finds it, and writes above that. */
    private boolean isLeftToTheComparison(DuckulaException failure) {
        return !request.automatic()
                && request.action().deletes()
                && failure.code().equals(Code.VERSION_AHEAD);
    }

    /** Whether nothing more of it is wanted at the target. Safe from any thread. */
    public boolean isEnding() {
        return stopped || refusal != null;
    }

    @Override
    public void retrying(RetriableException outage) {
        if (outage.code().equals(Code.SCHEMA_CHANGING)) {
            // Only a new attempt at the request updates the schema.
            throw outage;
        }
        job.commits.mayRepeatChunk();
        outageSince = requireNonNullElse(outageSince, now());
        job.outages.retrying(outage);
        check();
    }

    @Override
    public void recovered() {
        if (outageSince != null) {
            idle = idle.plus(Duration.between(outageSince, now()));
            outageSince = null;
        }
        job.outages.recovered();
    }

    /** Has {@link #stop} end a call that may block, at once if it was called already. */
    public void onStop(Runnable action) {
        onStop.add(action);
        if (stopped) {
            action.run();
        }
    }

    boolean isStopped() {
        return stopped;
    }

    void stop() {
        stopped = true;
        onStop.forEach(Runnable::run);
        job.waiter.wake();
    }
}
