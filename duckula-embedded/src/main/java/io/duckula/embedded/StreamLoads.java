package io.duckula.embedded;

import static java.util.Objects.requireNonNull;

import io.duckula.common.job.Commits;
import io.duckula.common.job.JobContext;
import io.duckula.common.job.Repairs;
import io.duckula.common.pipeline.Merger;
import io.duckula.common.pipeline.Route;
import io.duckula.common.request.Cause;
import io.duckula.common.request.Request;
import io.duckula.common.request.RequestResult;
import io.duckula.common.rule.Rules;
import io.duckula.common.source.catalog.MetadataReader;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.source.read.SnapshotReader;
import io.duckula.common.source.read.TableSelection;
import io.duckula.dump.chunk.ScanLimits;
import io.duckula.dump.repair.Feed;
import io.duckula.dump.repair.Pacing;
import io.duckula.dump.repair.RequestRun;
import io.duckula.dump.repair.RequestWorker;
import io.duckula.dump.repair.TableRepair;
import io.duckula.dump.repair.Waiter;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Loads a stream's tables during one run, as a task does for a log. Any other cause of drift is logged as a warning. */
final class StreamLoads implements Repairs {
    private final StreamSource source;
    private final JobContext context;
    private final Waiter waiter = Waiter.real();
    private final Merger merger = new Merger(StreamLoads::keyOf, Merger.NOTED_BYTES, waiter::wake);
    private volatile @Nullable RequestWorker worker;
    private volatile boolean closed;

    StreamLoads(StreamSource source, JobContext context) {
        this.source = source;
        this.context = context;
    }

    private static @Nullable String keyOf(Row row) {
        Table table = row.table();
        return table.key().isEmpty()
                ? null
                : table.key().stream()
                        .map(row::textOrNull)
                        .collect(Collectors.joining("\0", table.qualifiedName() + "\0", ""));
    }

    /** The request is stored before the tables are, so a crash in between only repeats it. */
    @Override
    public void prepare() {
        StreamState before = requireNonNull(StreamState.read(context.store()));
        List<String> tables = source.settings().tables();
        if (source.settings().snapshot() == Snapshot.INITIAL) {
            if (before.tables().isEmpty()) {
                load(Request.FIRST_LOAD, "The stream starts for the first time.", List.of());
            } else if (!before.tables().containsAll(tables)) {
                loadAdded(before.tables());
            }
        }
        StreamState now = new StreamState(before.id(), source.zone().getId(), tables);
        if (!now.equals(before)) {
            now.store(context.store());
        }
    }

    private void loadAdded(List<String> earlier) {
        try (MetadataReader metadata = source.database().metadata()) {
            Set<TableName> added =
                    new LinkedHashSet<>(source.matching(source.settings().tables(), metadata));
            source.matching(earlier, metadata).forEach(added::remove);
            if (!added.isEmpty()) {
                load("added", "The stream has new tables.", added);
            }
        }
    }

    private void load(String cause, String reason, Collection<TableName> tables) {
        context.requests().add(Request.automatic(Request.Action.LOAD, cause, reason, tables, waiter.instant()));
        waiter.wake();
    }

    @Override
    public Route attach(Route route) {
        return route.merging(merger);
    }

    @Override
    public boolean raise(Cause cause) {
        if (Cause.missesWrites(cause.kind())) {
            load(cause.kind(), cause.message(), cause.tables());
            return cause.effect() == Cause.Effect.WRITTEN;
        }
        return cause.kind().equals("rules") || Cause.recurs(cause.kind());
    }

    @Override
    public void run(Commits commits) {
        RequestWorker running = new RequestWorker(
                new RequestRun.Surroundings(
                        context, context.repairOutage(), context.requests(), merger, waiter, commits),
                new RequestWorker.Work() {
                    @Override
                    public boolean accepts(Request request) {
                        return true;
                    }

                    @Override
                    public boolean hasPassedCauseOf(Request request) {
                        return true;
                    }

                    @Override
                    public RequestResult carryOut(RequestRun run) {
                        TableRepair.carryOut(
                                run,
                                new Feed(
                                        source.database()::reader,
                                        reader -> select(run.request().scope(), reader),
                                        ScanLimits.DEFAULT,
                                        null,
                                        null),
                                null);
                        return RequestResult.finished(run.now(), run.progress().rows(), null, run.notes());
                    }

                    @Override
                    public void idle() {}
                },
                new Pacing());
        worker = running;
        if (!closed) {
            running.run();
        }
    }

    private List<TableSelection> select(Request.Scope scope, SnapshotReader reader) {
        Rules rules = source.rules();
        return reader.catalog(rules::mayMatchDatabase).tables().keySet().stream()
                .filter(scope::includes)
                .flatMap(name -> Stream.ofNullable(rules.match(name)).map(rule -> TableSelection.whole(name, rule)))
                .toList();
    }

    @Override
    public void close() {
        closed = true;
        RequestWorker running = worker;
        if (running != null) {
            running.close();
        }
    }
}
