package io.duckula.dump.verify;

import io.duckula.common.job.JobContext;
import io.duckula.common.job.Source;
import io.duckula.common.pipeline.ChangeSink;
import io.duckula.common.source.read.SnapshotReader;
import io.duckula.common.source.read.TableSelection;
import io.duckula.dump.Dump;
import io.duckula.dump.Rewriter;
import io.duckula.dump.chunk.ScanLimits;
import io.duckula.dump.chunk.TableScan;
import io.duckula.plugin.change.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Compares a target with its source in bounded memory: first every row with its entry, then every entry with the rows of all
 * instances. {@link #compare} only reads. Run as a job's source, it also repairs what it finds. Use it once.
 */
public final class Verification implements Source<Long> {
    /**
     * What to compare.
     *
     * @param own the tables to verify
     * @param inputs all that is written to the same places, whose entries are therefore no orphans
     * @param unknownWriter why {@code inputs} may be incomplete, so that no entry can be called an orphan; or null
     * @param tombstoneLifetime null unless the target is versioned
     */
    public record Plan(
            VerifyInput own,
            List<VerifyInput> inputs,
            @Nullable String unknownWriter,
            Writers writers,
            ScanLimits limits,
            @Nullable Duration tombstoneLifetime) {}

    private static final Logger LOG = LoggerFactory.getLogger(Verification.class);

    private final Plan plan;
    private final Dump.WriterLock writerLock;
    private final JobContext context;
    private final SnapshotReader reader;
    private final TableScan scan;
    private final VerifyCounter counter = new VerifyCounter();
    private final List<VerifySession> opened = new ArrayList<>();
    private final List<Table> wholeTables = new ArrayList<>();
    private List<TableSelection> tables = List.of();

    /** Takes over the handover. */
    public Verification(Plan plan, Dump.WriterLock writerLock, JobContext context) {
        this.plan = plan;
        this.writerLock = writerLock;
        this.context = context;
        this.reader = plan.own.source().get();
        this.scan = new TableScan(reader, plan.limits, context);
    }

    /** Compares, and changes nothing. */
    public void compare() {
        prepare();
        judge(open(plan.own), null);
    }

    /** What was found so far. */
    public VerifyResult result() {
        return counter.result(List.copyOf(wholeTables));
    }

    @Override
    public void prepare() {
        tables = plan.own.tables().apply(reader);
        writerLock.claim(tables.stream().map(TableSelection::name).toList());
    }

    @Override
    public void run(ChangeSink<Long> sink) {
        VerifySession own = open(plan.own);
        Rewriter rewriter = new Rewriter(sink, plan.tombstoneLifetime, own.reader(), scan.throttle(), context);
        judge(own, new RowRepairer(own, rewriter, counter));
    }

    private void judge(VerifySession own, @Nullable RowRepairer repairer) {
        List<VerifySession> inputs = plan.inputs.stream().map(this::open).toList();
        LOG.info("{} compares the rows of {} tables with the target.", context.jobName(), tables.size());
        RowComparator rows = new RowComparator(own, tables, plan.writers, repairer, counter);
        scan.run(tables, null, rows);
        rows.settle();

        Set<String> areas = new HashSet<>();
        for (TableSelection selection : tables) {
            Table table = own.describe(selection);
            if (table == null) {
                continue;
            }
            String area = own.retry(() -> own.inspector().area(table));
            if (areas.add(area)) {
                LOG.info("{} looks for orphans in {}.", context.jobName(), area);
                new OrphanDetector(own, table, () -> new Owners(area, own, inputs), plan, repairer, counter).run();
            }
            if (selection.equals(TableSelection.whole(selection.name(), table.rule()))) {
                wholeTables.add(table);
            }
        }
    }

    private VerifySession open(VerifyInput input) {
        VerifySession open = new VerifySession(input, scan.throttle(), context);
        opened.add(open);
        return open;
    }

    @Override
    public void stop() {
        scan.close();
        reader.close();
    }

    @Override
    public void checkpoint(Long acknowledged) {}

    @Override
    public Progress progress(@Nullable Long acknowledged) {
        return new Progress(null, null);
    }

    @Override
    public void close() {
        try (writerLock) {
            stop();
            opened.forEach(VerifySession::close);
        }
    }
}
