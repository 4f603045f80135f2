package io.duckula.task.source;

import static java.util.Objects.requireNonNull;

import io.duckula.common.job.JobContext;
import io.duckula.common.job.Source;
import io.duckula.common.mysql.MysqlSettings;
import io.duckula.common.mysql.schema.Catalog;
import io.duckula.common.pipeline.ChangeSink;
import io.duckula.common.rule.Rules;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.RetriableException;
import io.duckula.task.binlog.Scratch;
import io.duckula.task.capture.Capture;
import io.duckula.task.capture.CatalogRewinder;
import io.duckula.task.capture.Mark;
import io.duckula.task.capture.SchemaTracker;
import io.duckula.task.capture.Until;
import io.duckula.task.position.LogPosition;
import io.duckula.task.position.PositionSpec;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Follows a server for a reader that stores nothing. Unlike a task, it gives up if its first connection fails. */
public final class TailSource implements Source<Mark> {
    private final Selection selection;
    private final Scratch scratch;
    private final JobContext context;
    private final Follower follower;
    private @Nullable Capture capture;

    public TailSource(MysqlSettings settings, Selection selection, Scratch scratch, JobContext context) {
        this.selection = selection;
        this.scratch = scratch;
        this.context = context;
        this.follower = new Follower(
                new SourceConnector(settings, scratch, false, new LogCoverage(selection.rules())), context, null, null);
    }

    @Override
    public void prepare() {
        try {
            LogPosition start = follower.start(Objects.requireNonNullElse(selection.from(), PositionSpec.Edge.NOW));
            Until until = selection.until(start, follower.server());
            Rules rules = selection.rules();
            Catalog catalog = CatalogRewinder.forFirstStart(
                    follower.server(), start, until, rules, rules::mayMatchDatabase, Catalog.unknown());
            SourceCheck.announce(follower.server(), catalog, rules, context);
            SchemaTracker schemas = new SchemaTracker(
                    catalog,
                    rules,
                    selection.zone(),
                    context,
                    position -> CatalogRewinder.at(follower.server(), position, rules::mayMatchDatabase),
                    SchemaTracker.Unknown.STOP_LIVE);
            capture = new Capture(start, until, schemas, scratch, context);
            LoggerFactory.getLogger(TailSource.class).info("Reading {} from {}", follower.server(), start);
        } catch (RetriableException e) {
            throw new FatalException(e.code(), e.problem(), e.cure(), e);
        }
    }

    @Override
    public void run(ChangeSink<Mark> sink) {
        follower.run(requireNonNull(capture), sink);
    }

    @Override
    public void stop() {
        follower.stop();
    }

    @Override
    public void checkpoint(Mark acknowledged) {
        follower.confirmCoverage();
    }

    @Override
    public Progress progress(@Nullable Mark acknowledged) {
        return Follower.progress(acknowledged);
    }

    @Override
    public void close() {
        follower.close();
        if (capture != null) {
            capture.close();
        }
    }
}
