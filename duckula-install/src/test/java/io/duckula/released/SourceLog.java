package io.duckula.released;

import io.duckula.common.job.LocalJob;
import io.duckula.common.pipeline.ChangeSink;
import io.duckula.common.rule.Rules;
import io.duckula.common.spool.Scratch;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.task.capture.CapturePosition;
import io.duckula.task.source.FileSchemas;
import io.duckula.task.source.FileSource;
import io.duckula.task.source.Selection;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;

/** The changes that the fixtures of messages and targets were made from: what MySQL 8.4 logged for source.sql. */
final class SourceLog {
    static final String FILE = "binlog.000001";
    private static final long FIRST_VERSION = (1L << 58) + 1;

    private SourceLog() {}

    /** The rows are the decoder's own. The changes have versions, as a task's do. */
    static List<Change> changes(String rules, Path folder) {
        Scratch scratch = new Scratch(folder);
        List<Change> changes = new ArrayList<>();
        try (FileSource source = new FileSource(
                List.of(Release.FOLDER.resolve(FILE)),
                new Selection(Rules.parse(rules), ZoneId.of("Europe/Berlin"), null, null),
                new FileSchemas(null, null, null, scratch),
                false,
                scratch,
                new LocalJob("fixtures").context())) {
            source.prepare();
            source.run(new ChangeSink<>() {
                @Override
                public void emit(Change change, int sizeBytes) {
                    changes.add(withVersion(change, FIRST_VERSION + 2L * changes.size()));
                }

                @Override
                public void reached(CapturePosition mark) {}

                @Override
                public void flush() {}

                @Override
                public CapturePosition acknowledged() {
                    return null;
                }
            });
        }
        return changes;
    }

    private static Change withVersion(Change change, long version) {
        return change.operation() == Operation.DDL
                ? Change.ofDdl(change.table(), change.schemaChange(), change.origin(), version)
                : Change.of(change.operation(), change.before(), change.after(), change.origin(), version);
    }
}
