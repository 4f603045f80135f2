package io.duckula.task.source;

import static java.util.Objects.requireNonNull;

import io.duckula.common.job.JobContext;
import io.duckula.common.job.Source;
import io.duckula.common.mysql.MysqlSettings;
import io.duckula.common.mysql.schema.Catalog;
import io.duckula.common.pipeline.ChangeSink;
import io.duckula.common.rule.Rules;
import io.duckula.common.spec.TaskSpec;
import io.duckula.plugin.FatalException;
import io.duckula.task.binlog.Scratch;
import io.duckula.task.capture.Capture;
import io.duckula.task.capture.CatalogRewinder;
import io.duckula.task.capture.Mark;
import io.duckula.task.capture.SchemaTracker;
import io.duckula.task.capture.Until;
import io.duckula.task.capture.VersionScale;
import io.duckula.task.history.Checkpoint;
import io.duckula.task.history.Place;
import io.duckula.task.history.SchemaVersion;
import io.duckula.task.history.TaskState;
import io.duckula.task.history.UnsavedVersions;
import io.duckula.task.history.VersionBase;
import io.duckula.task.position.LogPosition;
import java.time.Clock;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows a server for a task: from its checkpoint, with versions, and keeping its schema history. */
public final class TaskSource implements Source<Mark> {
    private static final Logger LOG = LoggerFactory.getLogger(TaskSource.class);

    private final TaskSpec task;
    private final TaskStart firstStart;
    private final MysqlSettings settings;
    private final VersionBase versions;
    private final Scratch scratch;
    private final JobContext context;
    private final Clock clock = Clock.systemUTC();
    private final Follower follower;

    private final UnsavedVersions unsaved;
    private @Nullable TaskState state;
    private @Nullable Capture capture;
    private @Nullable SourceWatch watch;
    private @Nullable VersionScale firstScale;
    private volatile boolean checkpointHeldBack;
    private volatile @Nullable Mark delivered;

    public TaskSource(
            TaskStart firstStart, MysqlSettings settings, VersionBase versions, Scratch scratch, JobContext context) {
        this.task = firstStart.task();
        this.firstStart = firstStart;
        this.settings = settings;
        this.versions = versions;
        this.scratch = scratch;
        this.context = context;
        this.unsaved = new UnsavedVersions(scratch);
        this.follower = new Follower(
                new SourceConnector(settings, scratch, true, new LogCoverage(task.rules())),
                context,
                task.serverId(),
                versions);
    }

    @Override
    public void prepare() {
        TaskState stored = new TaskState(context.store(), clock);
        Checkpoint checkpoint = stored.checkpoint();
        Rules rules = task.rules();
        LogPosition start;
        Catalog catalog;
        if (checkpoint == null) {
            start = follower.start(firstStart::first);
            catalog = CatalogRewinder.forFirstStart(
                    follower.server(), start, Until.NEVER, rules, database -> true, Catalog.unknown());
            SourceCheck.announce(follower.server(), catalog, rules, context);
            stored.place(
                    Place.of(follower.server().settings().identity(), start), rules.text(), catalog, "first start");
        } else {
            start = resume(checkpoint);
            catalog = stored.catalog();
            if (!checkpoint.rules().equals(rules.text())) {
                SourceCheck.announce(follower.server(), catalog, rules, context);
                context.warn(
                        "rules",
                        "The rules were edited at " + start
                                + ". Rows written before then were delivered, or left out, by the old rules.",
                        "If tables were added or sent elsewhere, run `duckula resync " + task.id() + "`.");
                stored.advance(checkpoint.place(), rules.text(), Stream.empty());
            }
        }
        SchemaTracker schemas = new SchemaTracker(
                catalog,
                rules,
                settings.zone(),
                context,
                position -> CatalogRewinder.at(follower.server(), position, database -> true),
                SchemaTracker.Unknown.STOP_LIVE);
        schemas.onChange((server, position, delta) ->
                unsaved.add(new SchemaVersion(Place.of(server, position), clock.millis(), delta)));
        state = stored;
        firstScale = follower.scale();
        capture = new Capture(start, Until.NEVER, schemas, scratch, context);
        delivered = new Mark(follower.server().settings().identity(), start, 0, false);
        watch = new SourceWatch(follower, versions, () -> requireNonNull(delivered), scratch, context);
        LOG.info("Reading {} from {}", follower.server(), start);
    }

    private LogPosition resume(Checkpoint checkpoint) {
        try {
            return follower.resume(checkpoint.place());
        } catch (UnloggedException failure) {
            throw announced(failure);
        }
    }

    private UnloggedException announced(UnloggedException failure) {
        context.warn(failure.warningKey(), failure.problem(), failure.cure());
        return failure;
    }

    @Override
    public void run(ChangeSink<Mark> sink) {
        try {
            follower.run(requireNonNull(capture), sink);
        } catch (UnloggedException failure) {
            throw announced(failure);
        } catch (FatalException failure) {
            if (checkpointHeldBack) {
                // A later start resumes from before what was delivered, and so would not notice this again.
                context.warn("failover", failure.problem(), failure.cure());
            }
            throw failure;
        }
    }

    @Override
    public void stop() {
        follower.stop();
    }

    @Override
    public void checkpoint(Mark acknowledged) {
        if (!follower.confirmCoverage()) {
            return;
        }
        boolean advanced = !acknowledged
                .position()
                .at()
                .equals(requireNonNull(delivered).position().at());
        if (checkpointHeldBack || (advanced && !versions.isSetTo(requireNonNull(firstScale)))) {
            repeatUnderNewBase();
            return;
        }
        Place place = Place.of(acknowledged.server(), acknowledged.position());
        unsaved.saveUpTo(
                acknowledged.schemaVersions(),
                added -> requireNonNull(state).advance(place, task.rules().text(), added));
        delivered = acknowledged;
    }

    /**
     * Since the base was raised, what other jobs read outranks this run's versions, even those of later changes. So all
     * since the last checkpoint is sent again, but only once the new server has shown that it holds all that was read.
     */
    private void repeatUnderNewBase() {
        checkpointHeldBack = true;
        if (versions.isSetTo(requireNonNull(follower.scale()))) {
            context.startOver();
        } else {
            follower.moveOn();
        }
    }

    @Override
    public Progress progress(@Nullable Mark acknowledged) {
        return Follower.progress(acknowledged == null ? delivered : acknowledged);
    }

    @Override
    public void close() {
        if (watch != null) {
            watch.close();
        }
        follower.close();
        unsaved.close();
        if (capture != null) {
            capture.close();
        }
    }
}
