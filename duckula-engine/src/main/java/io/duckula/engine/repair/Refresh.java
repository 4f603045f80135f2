package io.duckula.engine.repair;

import static java.util.Objects.requireNonNull;

import io.duckula.common.job.JobContext;
import io.duckula.common.request.Cause;
import io.duckula.common.request.Request;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.spec.SyncPolicy;
import io.duckula.dump.chunk.ScanLimits;
import io.duckula.dump.repair.DocumentRefresh;
import io.duckula.dump.repair.Feed;
import io.duckula.dump.repair.Inventory;
import io.duckula.dump.repair.RequestRun;
import io.duckula.engine.job.JobRows;
import io.duckula.engine.job.ResolvedJob;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.receiver.Inspector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A job's side of a request to write the documents that embed some rows. */
record Refresh(ResolvedJob job, JobContext context, Inventory inventory, Request request)
        implements DocumentRefresh.Job {
    static void carryOut(ResolvedJob job, JobContext context, Inventory inventory, RequestRun run) {
        if (job.embeds().isEmpty()) {
            return;
        }
        // A consumer with documents has at most one task before it, and reads its own instance if it has none.
        JobRows rows = JobRows.of(job).stream().findFirst().orElse(new JobRows(job, null));
        try (OwnStages stages = OwnStages.of(rows, job, context)) {
            DocumentRefresh.carryOut(
                    run,
                    new Feed(rows::reader, reader -> List.of(), ScanLimits.DEFAULT, stages.all(), stages.parking()),
                    new Refresh(job, context, inventory, run.request()));
        }
    }

    @Override
    public @Nullable Rule ruleOf(TableName table) {
        return job.ruleOf(table);
    }

    @Override
    public Inspector inspect() {
        return requireNonNull(job.inspect(null));
    }

    /** Among shards or instances, a document that this table lacks may belong to another. */
    @Override
    public boolean mayDelete(TableName root) {
        Inventory.Entry entry = inventory.find(root);
        return entry != null
                && entry.ownership() == Inventory.Ownership.OWNED
                && job.config().sync().onDrift() == SyncPolicy.OnDrift.REPAIR
                && requireNonNull(job.embeds().indexOf(root, job.ruleOf(root)))
                                .instances()
                                .size()
                        == 1
                && inventory.all().stream()
                                .filter(other -> other.place().equals(entry.place()))
                                .count()
                        == 1;
    }

    @Override
    public void escalate(Cause.Effect effect, TableName root) {
        context.drifted(
                new Cause(Cause.CASCADE, List.of(root), effect, request.reason(), "Run `duckula resync` for the job."));
    }
}
