package io.duckula.dump.verify;

import static java.util.Objects.requireNonNull;

import io.duckula.common.pipeline.OutageListener;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.source.read.SnapshotReader;
import io.duckula.common.source.read.TableSelection;
import io.duckula.dump.chunk.ScanLimits;
import io.duckula.dump.chunk.TableScan;
import io.duckula.dump.chunk.Throttle;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.change.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Compares a target with its source in bounded memory: every row with its entry, and every entry with the rows of all
 * instances. Given a {@link Repairer}, it also mends what it finds. One thread uses it, and any may stop it.
 */
public final class Verification implements AutoCloseable {
    /**
     * What to compare.
     *
     * @param own the tables to verify
     * @param inputs all that is written to the same places, whose entries are therefore no orphans
     * @param unknownWriter why {@code inputs} may be incomplete, so that no entry can be called an orphan; or null
     */
    public record Plan(
            VerifyInput own,
            List<VerifyInput> inputs,
            @Nullable String unknownWriter,
            Writers writers,
            ScanLimits limits) {}

    /** Is told how far a pass has come. It may throw to end it. */
    @FunctionalInterface
    public interface Listener {
        void passed(TableName table, int rows);
    }

    private static final Logger LOG = LoggerFactory.getLogger(Verification.class);

    private final Plan plan;
    private final PluginContext context;
    private final Listener listener;
    private final SnapshotReader reader;
    private final TableScan scan;
    private final VerifyCounter counter = new VerifyCounter();
    private final List<VerifySession> opened = new ArrayList<>();
    private @Nullable VerifySession own;
    private Map<String, OwnedEntries> owned = new HashMap<>();

    public Verification(Plan plan, PluginContext context, OutageListener outages, Listener listener) {
        this.plan = plan;
        this.context = context;
        this.listener = listener;
        this.reader = plan.own.source().get();
        this.scan = new TableScan(reader, plan.limits, context.jobName(), outages);
    }

    /** Runs both passes, and counts each difference. {@code repairer} is null to change nothing. */
    public VerifyResult run(@Nullable Repairer repairer) {
        compareRows(repairer);
        findOrphans(table -> true, List.of(), repairer, true);
        return result();
    }

    /** Finds the rows whose entries are missing or wrong. */
    public void compareRows(@Nullable Repairer repairer) {
        List<TableSelection> tables = own().tables();
        LOG.info("{} compares the rows of {} tables with the target.", context.jobName(), tables.size());
        RowComparator rows = new RowComparator(own(), tables, plan.writers, rowRepairer(repairer), counter);
        scan.run(tables, null, read -> {
            rows.rows(read);
            listener.passed(read.request().name(), read.rows().size());
        });
        rows.settle();
        owned = rows.owned();
    }

    /**
     * Finds the entries that have no row, in the areas of some tables.
     *
     * @param dropped tables that are gone, whose areas are searched too
     * @param exact false to delete an entry without waiting to learn whether its delete is merely on its way
     */
    public void findOrphans(
            Predicate<TableName> which, List<Table> dropped, @Nullable Repairer repairer, boolean exact) {
        Areas areas = new Areas(own(), plan.inputs.stream().map(this::open).toList(), dropped);
        for (Owners owners : areas.list().values()) {
            Table table = owners.ownTable(which);
            if (table != null && (repairer == null || !repairer.keeps(owners.area())) && !own().isEmpty(table)) {
                if (exact && !own().inspector().canScan(table)) {
                    counter.found(new Difference(
                            Difference.Kind.UNDECIDED,
                            "the orphans of " + table.qualifiedName(),
                            "its keys have no prefix that tells them from others"));
                    continue;
                }
                LOG.info(
                        "{} looks for orphans in {}.",
                        context.jobName(),
                        owners.area().name());
                OrphanRemover remover = repairer == null
                        ? null
                        : new OrphanRemover(
                                own(), table, areas, repairer, requireNonNull(rowRepairer(repairer)), counter);
                new OrphanDetector(own(), table, areas, plan, remover, counter)
                        .run(owners, owned.remove(owners.area().name()), exact, listener);
            }
        }
    }

    /** What was found so far. */
    public VerifyResult result() {
        return counter.result();
    }

    /** For a repairer that has waits of its own, which should end with this. */
    public Throttle throttle() {
        return scan.throttle();
    }

    private @Nullable RowRepairer rowRepairer(@Nullable Repairer repairer) {
        return repairer == null ? null : new RowRepairer(own(), repairer, counter);
    }

    private VerifySession own() {
        if (own == null) {
            own = open(plan.own);
        }
        return own;
    }

    private VerifySession open(VerifyInput input) {
        scan.throttle().retry(() -> opened.add(new VerifySession(input, scan.throttle(), context)));
        return opened.get(opened.size() - 1);
    }

    /** Ends a pass that is under way. */
    public void stop() {
        scan.close();
        reader.close();
    }

    /** For the thread that ran the passes. */
    @Override
    public void close() {
        stop();
        opened.forEach(VerifySession::close);
    }
}
