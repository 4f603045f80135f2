package io.duckula.task.source;

import static java.util.Objects.requireNonNull;

import io.duckula.common.job.JobContext;
import io.duckula.common.job.Source;
import io.duckula.common.pipeline.ChangeSink;
import io.duckula.common.spool.Scratch;
import io.duckula.plugin.change.Change;
import io.duckula.task.binlog.FileBinlog;
import io.duckula.task.binlog.GroupReader;
import io.duckula.task.binlog.Locator;
import io.duckula.task.capture.Capture;
import io.duckula.task.capture.CapturePosition;
import io.duckula.task.capture.CatalogRewinder;
import io.duckula.task.capture.SchemaTracker;
import io.duckula.task.capture.Until;
import io.duckula.task.position.BinlogPosition;
import io.duckula.task.position.PositionSpec;
import io.duckula.task.schema.MysqlCatalog;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads binlog files from disk. It stores nothing, and its changes have no versions. */
public final class FileSource implements Source<CapturePosition> {
    private final FileBinlog files;
    private final Selection selection;
    private final FileSchemas schemas;
    private final boolean replay;
    private final Scratch scratch;
    private final JobContext context;
    private @Nullable Capture capture;
    private volatile boolean stopped;

    /**
     * @param replay whether the changes go to a target. They are then marked as possibly stale, and a table whose
     *     definition is not known stops the job, where a person who reads them would get numbered columns.
     */
    public FileSource(
            List<Path> paths,
            Selection selection,
            FileSchemas schemas,
            boolean replay,
            Scratch scratch,
            JobContext context) {
        this.files = new FileBinlog(paths, scratch);
        this.selection = selection;
        this.schemas = schemas;
        this.replay = replay;
        this.scratch = scratch;
        this.context = context;
    }

    @Override
    public void prepare() {
        Locator locator = new Locator(files);
        BinlogPosition first = locator.locate(PositionSpec.Edge.EARLIEST);
        BinlogPosition start = selection.from() == null ? first : locator.locate(selection.from());
        Until until = selection.until(start, files);
        MysqlCatalog catalog = schemas.atStartOf(files);
        CatalogRewinder.replay(catalog, files, first, start.at());
        SchemaTracker tracker = new SchemaTracker(
                catalog,
                selection.rules(),
                selection.zone(),
                context,
                schemas::at,
                replay ? SchemaTracker.Unknown.STOP_FILES : SchemaTracker.Unknown.NUMBER_COLUMNS);
        capture = new Capture(start, until, tracker, scratch, context);
    }

    @Override
    public void run(ChangeSink<CapturePosition> sink) {
        try (GroupReader reader = files.read(requireNonNull(capture).position())) {
            capture.run(reader, files, replay ? new Stale(sink) : sink, group -> !stopped);
        }
    }

    @Override
    public void stop() {
        stopped = true;
    }

    @Override
    public void checkpoint(CapturePosition acknowledged) {}

    @Override
    public Progress progress(@Nullable CapturePosition acknowledged) {
        return new Progress(
                acknowledged == null ? null : acknowledged.position().toString(), null);
    }

    @Override
    public void close() {
        if (capture != null) {
            capture.close();
        }
    }

    private record Stale(ChangeSink<CapturePosition> sink) implements ChangeSink<CapturePosition> {
        @Override
        public @Nullable CapturePosition acknowledged() {
            return sink.acknowledged();
        }

        @Override
        public void emit(Change change, int sizeBytes) {
            sink.emit(change.needingLookup(), sizeBytes);
        }

        @Override
        public void reached(CapturePosition position) {
            sink.reached(position);
        }

        @Override
        public void flush() {
            sink.flush();
        }
    }
}
