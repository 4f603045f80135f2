package io.duckula.task.source;

import static java.util.Objects.requireNonNull;

import io.duckula.common.job.JobContext;
import io.duckula.common.job.Source;
import io.duckula.common.net.ConnectionSettings;
import io.duckula.common.pipeline.ChangeSink;
import io.duckula.common.rule.Rules;
import io.duckula.common.spool.Scratch;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.RetriableException;
import io.duckula.task.binlog.Locator;
import io.duckula.task.capture.Capture;
import io.duckula.task.capture.CapturePosition;
import io.duckula.task.capture.CatalogRewinder;
import io.duckula.task.capture.SchemaTracker;
import io.duckula.task.capture.Until;
import io.duckula.task.position.BinlogPosition;
import io.duckula.task.position.PositionSpec;
import io.duckula.task.schema.MysqlCatalog;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Follows a server for a reader that stores nothing. Unlike a task, it gives up if its first connection fails. */
public final class TailSource implements Source<CapturePosition> {
    private final Selection selection;
    private final Scratch scratch;
    private final JobContext context;
    private final BinlogStreamer streamer;
    private @Nullable Capture capture;

    public TailSource(ConnectionSettings settings, Selection selection, Scratch scratch, JobContext context) {
        this.selection = selection;
        this.scratch = scratch;
        this.context = context;
        this.streamer = new BinlogStreamer(
                new ServerSelector(settings, scratch, false, new LogCoverage(selection.rules())), context, null, null);
    }

    @Override
    public void prepare() {
        try {
            PositionSpec from = Objects.requireNonNullElse(selection.from(), PositionSpec.Edge.NOW);
            BinlogPosition start = streamer.start(server -> new Locator(server).locate(from));
            Until until = selection.until(start, streamer.server());
            Rules rules = selection.rules();
            MysqlCatalog catalog = CatalogRewinder.forFirstStart(
                    streamer.server(), start, until, rules, rules::mayMatchDatabase, MysqlCatalog.unknown());
            SourceCheck.announce(streamer.server(), catalog, rules, context);
            SchemaTracker schemas = new SchemaTracker(
                    catalog,
                    rules,
                    selection.zone(),
                    context,
                    position -> CatalogRewinder.at(streamer.server(), position, rules::mayMatchDatabase),
                    SchemaTracker.Unknown.STOP_LIVE);
            capture = new Capture(start, until, schemas, scratch, context);
            LoggerFactory.getLogger(TailSource.class).info("Reading {} from {}", streamer.server(), start);
        } catch (RetriableException e) {
            throw new FatalException(e.code(), e.problem(), e.cure(), e);
        }
    }

    @Override
    public void run(ChangeSink<CapturePosition> sink) {
        streamer.run(requireNonNull(capture), sink, server -> {});
    }

    @Override
    public void stop() {
        streamer.stop();
    }

    @Override
    public void checkpoint(CapturePosition acknowledged) {
        streamer.confirmCoverage();
    }

    @Override
    public Progress progress(@Nullable CapturePosition acknowledged) {
        return BinlogStreamer.progress(acknowledged);
    }

    @Override
    public void close() {
        streamer.close();
        if (capture != null) {
            capture.close();
        }
    }
}
