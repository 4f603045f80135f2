package io.duckula.task.source;

import static java.util.Objects.requireNonNull;

import io.duckula.common.Backoff;
import io.duckula.common.MachineCodes;
import io.duckula.common.job.JobContext;
import io.duckula.common.job.Source;
import io.duckula.common.net.ConnectionSettings;
import io.duckula.common.pipeline.ChangeSink;
import io.duckula.common.request.Cause;
import io.duckula.common.rule.Rules;
import io.duckula.common.spec.TaskSpec;
import io.duckula.common.spool.Scratch;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.change.Change;
import io.duckula.task.BinlogCodes;
import io.duckula.task.capture.Capture;
import io.duckula.task.capture.CapturePosition;
import io.duckula.task.capture.CatalogRewinder;
import io.duckula.task.capture.IndirectChanges;
import io.duckula.task.capture.SchemaTracker;
import io.duckula.task.capture.Until;
import io.duckula.task.capture.VersionScale;
import io.duckula.task.history.Checkpoint;
import io.duckula.task.history.SchemaVersion;
import io.duckula.task.history.StoredPosition;
import io.duckula.task.history.TaskState;
import io.duckula.task.history.UnsavedVersions;
import io.duckula.task.history.VersionBase;
import io.duckula.task.position.BinlogPosition;
import io.duckula.task.schema.MysqlCatalog;
import java.time.Clock;
import java.time.Duration;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows a server for a task: from its checkpoint, with versions, and keeping its schema history. */
public final class TaskSource implements Source<CapturePosition> {
    private static final Logger LOG = LoggerFactory.getLogger(TaskSource.class);

    private static final Duration DISK_POLL = Duration.ofSeconds(5);

    private final TaskSpec task;
    private final TaskStart firstStart;
    private final ConnectionSettings settings;
    private final VersionBase versions;
    private final Scratch scratch;
    private final JobContext context;
    private final Clock clock = Clock.systemUTC();
    private final BinlogStreamer streamer;
    private final SentChanges sent;

    private final UnsavedVersions unsaved;
    private final Backoff diskPolls = new Backoff(DISK_POLL, DISK_POLL);
    private @Nullable TaskState state;
    private volatile @Nullable Capture capture;
    private @Nullable SourceWatch watch;
    private @Nullable VersionScale firstScale;
    private volatile boolean checkpointHeldBack;
    private volatile boolean readingEnded;
    private boolean refused;
    private volatile @Nullable CapturePosition delivered;

    public TaskSource(
            TaskStart firstStart,
            ConnectionSettings settings,
            VersionBase versions,
            Scratch scratch,
            JobContext context) {
        this.task = firstStart.task();
        this.firstStart = firstStart;
        this.settings = settings;
        this.versions = versions;
        this.scratch = scratch;
        this.context = context;
        this.unsaved = new UnsavedVersions(scratch);
        this.sent = new SentChanges(context);
        this.streamer = new BinlogStreamer(
                new ServerSelector(settings, scratch, true, new LogCoverage(task.rules())),
                context,
                task.serverId(),
                versions);
    }

    @Override
    public void prepare() {
        try {
            prepareFromCheckpoint();
        } catch (FatalException failure) {
            Cause purged = purged(failure);
            if (purged == null
                    || !new TaskPositions(task, settings, scratch, context)
                            .skipPurged(purged, firstStart, versions.server())) {
                throw failure;
            }
            prepareFromCheckpoint();
        }
    }

    /** The cause that a failure amounts to, if it is a purged log and the task can repair its target; otherwise null. */
    private @Nullable Cause purged(FatalException failure) {
        Cause cause = Cause.ofAll("purged", failure.problem(), failure.cure());
        return failure.code().equals(BinlogCodes.PURGED) && context.wouldRepair(cause) ? cause : null;
    }

    private void prepareFromCheckpoint() {
        TaskState stored = new TaskState(context.store(), clock);
        Checkpoint checkpoint = stored.checkpoint();
        Rules rules = task.rules();
        BinlogPosition start;
        MysqlCatalog catalog;
        if (checkpoint == null) {
            start = streamer.start(firstStart::first);
            catalog = CatalogRewinder.forFirstStart(
                    streamer.server(), start, Until.NEVER, rules, database -> true, MysqlCatalog.unknown());
            SourceCheck.announce(streamer.server(), catalog, rules, context);
            firstStart.driftAtFirst(settings.zone()).ifPresent(context::drifted);
            stored.moveTo(
                    StoredPosition.of(streamer.server().settings().identity(), start),
                    rules.text(),
                    catalog,
                    "first start");
        } else {
            start = resume(checkpoint);
            if (!task.exactlyOnce()) {
                sent.judgeFailover(
                        checkpoint.position(), streamer.server().settings().identity());
            }
            catalog = stored.catalog();
            if (!checkpoint.rules().equals(rules.text())) {
                SourceCheck.announce(streamer.server(), catalog, rules, context);
                context.drifted(Cause.ofAll(
                        "rules",
                        "The rules were edited at " + start
                                + ". Rows written before then were delivered, or left out, by the old rules.",
                        "If tables were added or sent elsewhere, run `duckula resync " + task.id() + "`."));
                stored.advance(checkpoint.position(), rules.text(), Stream.empty());
            } else {
                SourceCheck.withdrawCascadeWarnings(catalog, rules, context);
            }
        }
        sent.areOn(streamer.server().settings().identity());
        SchemaTracker schemas = new SchemaTracker(
                catalog,
                rules,
                settings.zone(),
                context,
                position -> CatalogRewinder.at(streamer.server(), position, database -> true),
                SchemaTracker.Unknown.STOP_LIVE);
        schemas.onChange((server, position, delta) ->
                unsaved.add(new SchemaVersion(StoredPosition.of(server, position), clock.millis(), delta)));
        state = stored;
        firstScale = streamer.scale();
        capture = new Capture(start, Until.NEVER, schemas, scratch, context);
        capture.raiseCausesOf(
                new IndirectChanges(task, schemas, () -> streamer.server().session(), context));
        delivered = new CapturePosition(streamer.server().settings().identity(), start, 0, false);
        watch = new SourceWatch(streamer, versions, () -> requireNonNull(delivered), context);
        LOG.info("Reading {} from {}", streamer.server(), start);
    }

    private BinlogPosition resume(Checkpoint checkpoint) {
        try {
            return streamer.resume(checkpoint.position());
        } catch (UnloggedException failure) {
            throw announced(failure);
        }
    }

    private UnloggedException announced(UnloggedException failure) {
        context.drifted(Cause.ofAll(failure.warningKey(), failure.problem(), failure.cure()));
        return failure;
    }

    @Override
    public void run(ChangeSink<CapturePosition> sink) {
        try {
            sink.reached(requireNonNull(delivered));
            streamer.run(requireNonNull(capture), sink, sent::areOn);
            readingEnded = true;
        } catch (UnloggedException failure) {
            throw announced(failure);
        } catch (FatalException failure) {
            if (failure.code().equals(MachineCodes.DISK)) {
                awaitDisk(failure);
                return;
            }
            if (!checkpointHeldBack && purged(failure) != null) {
                context.startOver();
                return;
            }
            if (checkpointHeldBack) {
                // A later start resumes from before what was delivered, and so would not notice this again.
                context.drifted(Cause.ofAll("failover", failure.problem(), failure.cure()));
            }
            throw failure;
        }
    }

    /** The transaction that did not fit is lost, so it is read again from the checkpoint. */
    private void awaitDisk(FatalException failure) {
        context.retrying(new RetriableException(failure.code(), failure.problem(), failure.cure()));
        while (diskPolls.pause()) {
            if (scratch.isWritable()) {
                context.startOver();
                return;
            }
        }
    }

    /** Under another base than the first, the run is about to start over, and no read counts as passed. */
    @Override
    public long versionAt(CapturePosition position) {
        VersionScale first = requireNonNull(firstScale);
        return first.equals(streamer.scale()) ? first.at(position.position()) : Change.NO_VERSION;
    }

    @Override
    public void stop() {
        diskPolls.stop();
        streamer.stop();
    }

    @Override
    public void checkpoint(CapturePosition acknowledged) {
        refused = true;
        if (!streamer.confirmCoverage()) {
            return;
        }
        boolean advanced = !acknowledged
                .position()
                .at()
                .equals(requireNonNull(delivered).position().at());
        if (checkpointHeldBack
                || !requireNonNull(firstScale).equals(streamer.scale())
                || (advanced && !versions.isSetTo(requireNonNull(firstScale)))) {
            repeatUnderNewBase();
            return;
        }
        StoredPosition position = StoredPosition.of(acknowledged.server(), acknowledged.position());
        unsaved.saveUpTo(
                acknowledged.schemaVersions(),
                added -> requireNonNull(state).advance(position, task.rules().text(), added));
        delivered = acknowledged;
        refused = false;
        if (readingEnded
                && acknowledged
                        .position()
                        .at()
                        .equals(requireNonNull(capture).position().at())) {
            sent.areInCheckpoint();
        }
    }

    @Override
    public boolean refusedCheckpoint() {
        return refused;
    }

    /**
     * Since the base was raised, what other jobs read outranks this run's versions, even those of later changes. So all
     * since the last checkpoint is sent again, but only once the new server has shown that it holds all that was read.
     */
    private void repeatUnderNewBase() {
        checkpointHeldBack = true;
        if (versions.isSetTo(requireNonNull(streamer.scale()))) {
            context.startOver();
        } else {
            streamer.moveOn();
        }
    }

    @Override
    public Progress progress(@Nullable CapturePosition acknowledged) {
        Progress progress = BinlogStreamer.progress(acknowledged == null ? delivered : acknowledged);
        Capture reading = capture;
        Long lag = progress.lagMs();
        // The log may have been quiet for long after the checkpoint, and no change waited then.
        return reading == null || lag == null
                ? progress
                : new Progress(
                        progress.position(),
                        Math.max(0, Math.min(lag, System.currentTimeMillis() - reading.firstMillis())));
    }

    @Override
    public void close() {
        if (watch != null) {
            watch.close();
        }
        streamer.close();
        unsaved.close();
        if (capture != null) {
            capture.close();
        }
    }
}
